package io.sparkragged.differential;

import io.sparkragged.kernels.testing.Lists;
import io.sparkragged.kernels.testing.PlainSlices;
import io.sparkragged.kernels.testing.Refusal;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** One row's subject and the arguments drawn so far, which the next argument has to suit. */
record Draft(Object subject, List<Object> arguments) {
  int size() {
    return sizeAlong(0);
  }

  /** Returns the size of the first list on an axis of the subject. */
  int sizeAlong(int axis) {
    Object part = subject;
    for (int level = 0; level < axis && part != null; level++) {
      part = Lists.list(part).stream().filter(Objects::nonNull).findFirst().orElse(null);
    }
    return part == null ? 0 : Lists.list(part).size();
  }

  List<Integer> sliceShape(int rank) {
    return IntStream.rangeClosed(1, rank).mapToObj(this::sizeAlong).toList();
  }

  int sizeOfFirstArgument() {
    return Lists.list(arguments.get(0)).size();
  }

  /** Returns the dense shape of a subject that is IndexedSlices, or any shape if they are bad. */
  List<Integer> denseShape(int rank) {
    List<Integer> any = Collections.nCopies(rank + 1, 2);
    try {
      return PlainSlices.hasNull(Lists.of(subject))
          ? any
          : Refusal.naturals(PlainSlices.checked(subject, rank).denseShape());
    } catch (Refusal e) {
      return any;
    }
  }
}
