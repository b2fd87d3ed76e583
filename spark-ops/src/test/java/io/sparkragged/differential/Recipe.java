package io.sparkragged.differential;

import io.sparkragged.kernels.testing.Generator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;

/** How to call one form of a row function on a subject of any type that it takes. */
record Recipe(String function, Subject subject, BiConsumer<CallSite, Generator> describe) {
  static final List<Recipe> ALL =
      Stream.of(MovingRecipes.ALL, ExampleRecipes.ALL, AddingRecipes.ALL, SlicesRecipes.ALL)
          .flatMap(List::stream)
          .toList();

  CallSite bind(DataType type, Values values, int maxRowElements) {
    CallSite site = new CallSite(type, subject.isAdded(), values, maxRowElements);
    describe.accept(site, values.random());
    return site;
  }
}
