package io.sparkragged.kernels.reference;

import static io.sparkragged.kernels.testing.Lists.list;
import static io.sparkragged.kernels.testing.Refusal.natural;

import io.sparkragged.kernels.Distribution;
import io.sparkragged.kernels.internal.random.SeededRandom;
import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.Refusal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The references for the functions that draw at random. They take the kernels' random stream. */
public final class PlainDraws {
  public static final List<String> MASK_FIELDS = List.of("values", "positions", "labels");

  private static final long MASK_SALT = 0x6D61736B6D61736BL;

  private PlainDraws() {}

  public static Object negatives(List<Object> row, Distribution distribution) {
    if (row.contains(null)) {
      return null;
    }
    int count = natural(row.get(1));
    long low = (Long) row.get(2);
    long high = (Long) row.get(3);
    SeededRandom random = new SeededRandom((Long) row.get(4));
    Set<Object> excluded = new HashSet<>(list(row.get(0)));
    excluded.removeIf(id -> id == null || (Long) id < low || (Long) id >= high);
    BigInteger size = BigInteger.valueOf(high).subtract(BigInteger.valueOf(low));
    long needed = (long) excluded.size() + count;
    Refusal.require(size.compareTo(BigInteger.valueOf(needed)) >= 0);
    if (size.compareTo(BigInteger.valueOf(2 * needed)) >= 0) {
      Set<Object> drawn = new LinkedHashSet<>();
      while (drawn.size() < count) {
        boolean isUniform = distribution == Distribution.UNIFORM;
        drawn.add(low + (isUniform ? random.nextLong(size.longValue()) : logUniform(size, random)));
        drawn.removeAll(excluded);
      }
      return new ArrayList<>(drawn);
    }
    List<Object> free = Lists.tabulate(size.intValueExact(), k -> low + k);
    free.removeAll(excluded);
    if (distribution == Distribution.UNIFORM) {
      return drawFrom(free, count, random);
    }
    Map<Object, Double> arrivals = new HashMap<>();
    for (Object id : free) {
      double k = (double) ((Long) id - low);
      arrivals.put(id, -Math.log(1 - random.nextDouble()) / Math.log((k + 2) / (k + 1)));
    }
    free.sort(Comparator.comparing(arrivals::get));
    return free.subList(0, count);
  }

  /**
   * Masks a row of the values, the rate, the mask, the seed, and then the named options.
   *
   * @param width the bytes of an integer entry
   */
  public static Object mask(List<Object> row, List<String> options, int width) {
    if (row.contains(null)) {
      return null;
    }
    Map<String, Object> given = Lists.struct(options, row.subList(4, row.size()).toArray());
    double rate = share(row.get(1));
    double keepRate = share(given.getOrDefault("keep_rate", 0.0));
    double unmaskedRate = share(keepRate + share(given.getOrDefault("random_rate", 0.0)));
    long low = (Long) given.getOrDefault("low", 0L);
    long high = (Long) given.getOrDefault("high", 1L);
    Refusal.require(
        low < high
            && BigInteger.valueOf(low).bitLength() < 8 * width
            && BigInteger.valueOf(high - 1).bitLength() < 8 * width);

    List<Object> values = list(row.get(0));
    List<Object> skipped = list(Lists.withUnsignedZeros(given.getOrDefault("skip", Lists.of())));
    List<Object> candidates = Lists.tabulate(values.size(), i -> (long) i);
    candidates.removeIf(
        position -> {
          Object value = values.get(natural(position));
          return value == null || skipped.contains(Lists.withUnsignedZeros(value));
        });
    long count =
        candidates.isEmpty() || rate == 0 ? 0 : Math.max(1, Math.round(candidates.size() * rate));
    SeededRandom random = new SeededRandom((Long) row.get(3) ^ MASK_SALT);
    List<Object> positions = drawFrom(candidates, (int) count, random);
    positions.sort(Comparator.comparing(Long.class::cast));

    List<Object> masked = new ArrayList<>(values);
    for (Object position : positions) {
      double fate = random.nextDouble();
      if (fate >= unmaskedRate) {
        masked.set(natural(position), row.get(2));
      } else if (fate >= keepRate) {
        masked.set(natural(position), low + random.nextLong(high - low));
      }
    }
    List<Object> labels =
        given.containsKey("ignore")
            ? Lists.tabulate(
                values.size(),
                i -> positions.contains((long) i) ? values.get(i) : given.get("ignore"))
            : Lists.map(positions, position -> values.get(natural(position)));
    return Lists.struct(MASK_FIELDS, masked, positions, labels);
  }

  private static long logUniform(BigInteger size, SeededRandom random) {
    while (true) {
      int power = (int) random.nextLong(size.bitLength());
      BigInteger digits = new BigInteger(Long.toUnsignedString(random.nextLong())).setBit(63);
      BigInteger whole = digits.shiftRight(63 - power);
      if (random.nextDouble() < 0x1p63 / digits.doubleValue() && whole.compareTo(size) <= 0) {
        return whole.longValue() - 1;
      }
    }
  }

  private static List<Object> drawFrom(List<Object> choices, int count, SeededRandom random) {
    for (int i = 0; i < count; i++) {
      Collections.swap(choices, i, i + (int) random.nextLong(choices.size() - i));
    }
    return choices.subList(0, count);
  }

  private static double share(Object value) {
    double share = ((Number) value).doubleValue();
    Refusal.require(share >= 0 && share <= 1);
    return share;
  }
}
