package io.sparkragged.benchmarks;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** A tool that runs in a Python process of its own, from a script in {@code benchmarks/peers}. */
enum Peer {
  TENSORFLOW("TensorFlow", "tensorflow"),
  CAFFE2("Caffe2", "caffe2"),
  NUMPY("NumPy", "dataframes"),
  POLARS("Polars", "dataframes");

  final String tool;
  private final String environment;

  Peer(String tool, String environment) {
    this.tool = tool;
    this.environment = environment;
  }

  /** The file without which the tool counts as not installed. */
  Path installation(Path folder) {
    return folder.resolve(environment).resolve("bin").resolve("python");
  }

  List<String> command(Path folder) {
    String script = "benchmarks/peers/" + name().toLowerCase(Locale.ROOT) + "_peer.py";
    return List.of(installation(folder).toString(), script);
  }
}
