package io.sparkragged.benchmarks;

import java.io.File;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A tool that runs in a process of its own: a script in {@code benchmarks/peers}, or a JVM. */
enum Peer {
  TENSORFLOW("TensorFlow", "tensorflow/bin/python"),
  CAFFE2("Caffe2", "caffe2/bin/python"),
  NUMPY("NumPy", "dataframes/bin/python"),
  POLARS("Polars", "dataframes/bin/python"),
  DUCKDB("DuckDB", "dataframes/bin/python"),
  ARROW_UDF("PySpark arrow_udf", "pyspark/bin/python"),
  MAP_IN_ARROW("PySpark mapInArrow", "pyspark/bin/python"),
  COMET("Comet", "comet/comet-spark-spark4.1_2.13.jar");

  final String tool;
  private final String file;

  Peer(String tool, String file) {
    this.tool = tool;
    this.file = file;
  }

  /** The file without which the tool counts as not installed. */
  Path installation(Path folder) {
    return folder.resolve(file);
  }

  List<String> command(Path folder) {
    if (this != COMET) {
      String script = "benchmarks/peers/" + name().toLowerCase(Locale.ROOT) + "_peer.py";
      return List.of(installation(folder).toString(), script);
    }
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    String classPath =
        System.getProperty("java.class.path") + File.pathSeparator + installation(folder);
    command.addAll(List.of("-cp", classPath, CometWorker.class.getName()));
    return command;
  }
}
