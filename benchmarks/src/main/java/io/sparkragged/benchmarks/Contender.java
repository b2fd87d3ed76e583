package io.sparkragged.benchmarks;

import java.util.OptionalLong;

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

  /** Computes the result and returns the milliseconds that took. */
  double time();

  /** The size of what the runs so far wrote or held, if the workload measures one. */
  default OptionalLong bytes() {
    return OptionalLong.empty();
  }

  static double millisecondsOf(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e6;
  }
}
