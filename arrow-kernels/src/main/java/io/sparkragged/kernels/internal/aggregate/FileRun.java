package io.sparkragged.kernels.internal.aggregate;

/** Sorted records on disk, in pages in which each record's cell stands before it. */
final class FileRun extends Run {
  private static final int PAGE_BYTES = 32 << 10;

  private final PageFile file;
  private int next;

  /** Writes the source's current record and all after it. This cursor starts before the first. */
  FileRun(Run source, PageFile file) {
    this.file = file;
    byte[] buffer = new byte[PAGE_BYTES];
    int used = 0;
    do {
      int length = Records.length(source.page, source.record);
      // As in memory, a spare word lets a record's last bytes be read as a word.
      int needed = Integer.BYTES + length + Long.BYTES;
      if (needed > buffer.length - used) {
        file.write(buffer, used + Long.BYTES);
        buffer = needed > buffer.length ? new byte[needed] : buffer;
        used = 0;
      }
      Records.INTEGERS.set(buffer, used, source.cell);
      System.arraycopy(source.page, source.record, buffer, used + Integer.BYTES, length);
      used += Integer.BYTES + length;
    } while (source.advance(0));
    file.write(buffer, used + Long.BYTES);
    file.endWriting();
  }

  @Override
  boolean advance(int leastCell) {
    do {
      while (next + Long.BYTES >= page.length) {
        byte[] read = file.read();
        if (read == null) {
          return false;
        }
        page = read;
        next = 0;
      }
      cell = (int) Records.INTEGERS.get(page, next);
      record = next + Integer.BYTES;
      next = record + Records.length(page, record);
    } while (cell < leastCell);
    return true;
  }
}
