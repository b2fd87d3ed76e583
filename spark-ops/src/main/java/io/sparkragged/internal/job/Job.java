package io.sparkragged.internal.job;

import java.io.IOException;

/** A command of {@link Main}, with its options filled in by picocli. */
interface Job {
  Input input();

  /** Does the work, and returns the start of the closing line, such as "Wrote 3 rows to out". */
  String run(JobContext context) throws IOException;
}
