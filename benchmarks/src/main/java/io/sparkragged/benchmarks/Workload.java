package io.sparkragged.benchmarks;

import java.util.List;
import java.util.Locale;

/** One result to compute from {@link Lists}, in SQL. {@code ZERO} stands for {@link Shape#zero}. */
enum Workload {
  REVERSE(
      "reverse_sequence(items, length)",
      "java_reverse(items, length)",
      "concat(reverse(slice(items, 1, length)), slice(items, length + 1, size(items)))"),
  FILL(
      "fill_empty_rows(items, ZERO)",
      "java_fill(items)",
      "if(size(items) > 0, items, array(ZERO))"),
  TILE(
      "lengths_tile(items, counts)",
      "java_tile(items, counts)",
      "flatten(zip_with(items, counts, (x, n) -> array_repeat(x, n)))");

  /** The call of one of {@link JavaUdfs}. */
  final String javaUdf;

  private final String call;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<String> builtIn;

  Workload(String call, String javaUdf, String... builtIn) {
    this.call = call;
    this.javaUdf = javaUdf;
    this.builtIn = List.of(builtIn);
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The library's way. */
  String call(Shape shape) {
    return call.replace("ZERO", shape.zero);
  }

  /** Every promising way with Spark's own functions; the report takes the fastest. */
  List<String> builtIn(Shape shape) {
    return builtIn.stream().map(sql -> sql.replace("ZERO", shape.zero)).toList();
  }
}
