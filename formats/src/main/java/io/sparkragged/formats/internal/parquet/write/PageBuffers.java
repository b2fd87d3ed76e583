package io.sparkragged.formats.internal.parquet.write;

import java.util.Arrays;

/** Working memory for encoding a page, which the columns of a row group take turns to use. */
final class PageBuffers {
  private final Bytes page = new Bytes();
  private int[] ids = {};

  Bytes emptyPage() {
    page.clear();
    return page;
  }

  /** Room for so many dictionary ids, followed by a group of zeros to pad the last group. */
  int[] ids(int count) {
    if (ids.length < count + Runs.GROUP) {
      ids = new int[count + count / 8 + Runs.GROUP];
    }
    Arrays.fill(ids, count, count + Runs.GROUP, 0);
    return ids;
  }
}
