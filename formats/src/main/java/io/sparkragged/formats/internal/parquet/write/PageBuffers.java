package io.sparkragged.formats.internal.parquet.write;

import java.util.Arrays;

/** Working memory for encoding a page, shared by the columns of a row group. */
final class PageBuffers {
  private final ByteBuilder page = new ByteBuilder();
  private int[] ids = {};

  ByteBuilder emptyPage() {
    page.clear();
    return page;
  }

  /** Returns room for {@code count} dictionary ids, followed by zeros that pad the last group. */
  int[] ids(int count) {
    if (ids.length < count + RleEncodable.GROUP) {
      ids = new int[count + count / 8 + RleEncodable.GROUP];
    }
    Arrays.fill(ids, count, count + RleEncodable.GROUP, 0);
    return ids;
  }
}
