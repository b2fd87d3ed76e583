package io.sparkragged.formats.internal.parquet.write;

import org.apache.parquet.column.values.bitpacking.BytePacker;
import org.apache.parquet.column.values.bitpacking.Packer;

/** A page's values as positions in the dictionary. */
final class DictionaryIds implements RleEncodable {
  private final int[] ids;
  private final int bits;
  private final BytePacker packer;

  DictionaryIds(int[] ids, int bits) {
    this.ids = ids;
    this.bits = bits;
    packer = Packer.LITTLE_ENDIAN.newBytePacker(bits);
  }

  void encodeTo(ByteBuilder page, int count) {
    page.add(bits, 1);
    RleEncodable.encode(this, count, bits, page);
  }

  @Override
  public int get(int position) {
    return ids[position];
  }

  @Override
  public boolean isUniform(int position) {
    // Among few distinct ids, a branch for each comparison would often be mispredicted.
    int difference = 0;
    for (int i = 1; i < GROUP; i++) {
      difference |= ids[position] ^ ids[position + i];
    }
    return difference == 0;
  }

  @Override
  public int endOfRun(int position, int count) {
    int end = position + 1;
    while (end < count && ids[end] == ids[position]) {
      end++;
    }
    return end;
  }

  @Override
  public void pack(int position, byte[] target, int targetPosition) {
    packer.pack8Values(ids, position, target, targetPosition);
  }
}
