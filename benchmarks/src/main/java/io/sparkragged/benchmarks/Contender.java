package io.sparkragged.benchmarks;

/** One way to compute a workload's result. */
interface Contender {
String LIBRARY = "spark-ragged";
String BUILT_IN = "built-in SQL";

  /** The tool. A tool with several contenders is judged by its fastest. */
  String tool();

  /** How the tool is used, such as the text of an expression. */
  String spelling();

  /** Computes the result and returns a digest of it, which is equal for equal results. */
  String digest();

  /** Computes the result and discards it. This is what is timed. */
  void run();
}
