package io.sparkragged.internal.function;

import io.sparkragged.udf.internal.function.UnboundFunction;
import java.util.List;

/** Every function of the library. */
public final class FunctionCatalog {
  /** The functions, under the headings of the reference page. */
  public static final List<Section> SECTIONS =
      List.of(
          new Section("Reversing", ReverseFunctions.ALL),
          new Section("Filling empty rows", FillFunctions.ALL),
          new Section("Tiling", TileFunctions.ALL),
          new Section("Preparing sequences", SequenceFunctions.ALL),
          new Section("Making training examples", ExampleFunctions.ALL),
          new Section("Drawing at random", RandomFunctions.ALL),
          new Section("Row partitions", PartitionFunctions.ALL),
          new Section("Segment reductions", SegmentFunctions.ALL),
          new Section("IndexedSlices", SlicesFunctions.ALL),
          new Section("Gathering", GatherFunctions.ALL),
          new Section("Converting IndexedSlices", SlicesConversions.ALL),
          new Section("Aggregating gradients", AggregateFunctions.ALL),
          new Section("Collecting sequences", CollectFunctions.ALL));

  /** Functions that belong together. */
  public record Section(String title, List<UnboundFunction> functions) {}

  private FunctionCatalog() {}

  public static List<UnboundFunction> all() {
    return SECTIONS.stream().flatMap(section -> section.functions().stream()).toList();
  }
}
