package io.sparkragged.kernels.reference;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.Refusal;
import io.sparkragged.kernels.testing.Vectors;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;
import net.openhft.hashing.LongHashFunction;

/** The reference for hashing into buckets. */
public final class PlainHash {

  private PlainHash() {}

  public static Object buckets(List<Object> row) {
    if (row.contains(null)) {
      return null;
    }
    Refusal.require((Long) row.get(1) > 0);
    long offset = row.size() > 2 ? (Long) row.get(2) : 0;
    long count = (Long) row.get(1);
    Refusal.require(
        BigInteger.valueOf(offset).add(BigInteger.valueOf(count - 1)).bitLength() < Long.SIZE);
    return Lists.eachLeaf(
        bucketsOf(row.get(0), count),
        bucket -> bucket == null ? null : (Object) ((Long) bucket + offset));
  }

  private static Object bucketsOf(Object value, long count) {
    if (value == null) {
      return null;
    } else if (value instanceof List) {
      return Lists.map(value, inner -> bucketsOf(inner, count));
    }
    byte[] bytes =
        value instanceof Vectors.Binary binary
            ? HexFormat.of().parseHex(binary.hex())
            : value.toString().getBytes(UTF_8);
    long hash = LongHashFunction.farmNa().hashBytes(bytes);
    return new BigInteger(Long.toUnsignedString(hash)).mod(BigInteger.valueOf(count)).longValue();
  }
}
