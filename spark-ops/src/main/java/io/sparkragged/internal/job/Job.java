package io.sparkragged.internal.job;

import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;

/** A command of {@link Main}, with its options filled in by picocli. */
interface Job {
  /** The inputs, of which the first is the one whose place the output may take. */
  List<Input> inputs();

  /** Returns the file that is being read, if it is known to be the only one. */
  default Optional<URI> onlyFile() {
    return inputs().size() == 1 ? inputs().get(0).onlyFile() : Optional.empty();
  }

  /** Does the work, and returns the start of the closing line, such as "Wrote 3 rows to out". */
  String run(JobContext context) throws IOException;
}
