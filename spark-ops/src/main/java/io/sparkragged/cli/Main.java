package io.sparkragged.cli;

/** The class to name in {@code spark-submit --class}, where the bundle is not the main jar. */
public final class Main {
  private Main() {}

  /** Runs the job that the arguments name. A failure ends the process. */
  public static void main(String[] arguments) {
    io.sparkragged.internal.job.Main.main(arguments);
  }
}
