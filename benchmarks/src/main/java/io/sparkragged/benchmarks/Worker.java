package io.sparkragged.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedWriter;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Another process that times itself on request. Requests and answers are lines of JSON on its
 * standard input and output; {@code benchmarks/peers/worker.py} is the other end.
 */
final class Worker implements AutoCloseable {
  /** The environment variable that tells a worker its number of threads. */
  static final String THREADS = "BENCHMARK_THREADS";

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Path LOGS = Path.of("benchmarks", "target", "logs");

  /**
   * What to compute.
   *
   * @param input the folder of the data
   * @param output the folder in which the spellings that write a file put it
   * @param seconds how long one timing repeats the work, to give the mean; 0 runs it once
   */
  record Task(String workload, String input, String output, double seconds) {}

  private final String tool;
  private final Path log;
  private final Process process;

  Worker(String tool, List<String> command, int threads) {
    this.tool = tool;
    this.log = LOGS.resolve(tool.replace(' ', '-') + ".log");
    ProcessBuilder builder = new ProcessBuilder(command).redirectError(Redirect.to(log.toFile()));
    for (String name : List.of(THREADS, "OMP_NUM_THREADS", "POLARS_MAX_THREADS")) {
      builder.environment().put(name, Integer.toString(threads));
    }
    // The library reuses its result's memory, so glibc must not make a peer fault in fresh pages.
    builder.environment().put("MALLOC_MMAP_MAX_", "0");
    builder.environment().put("MALLOC_TRIM_THRESHOLD_", Integer.toString(1 << 30));
    try {
      Files.createDirectories(LOGS);
      process = builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String version() {
    return ask("version", "").asText();
  }

  /** Makes the worker drop its last task and load this one. */
  List<Contender> open(Task task) {
    List<Contender> contenders = new ArrayList<>();
    ask("open", task).forEach(name -> contenders.add(new Spelling(this, tool, name.asText())));
    return contenders;
  }

  private JsonNode ask(String action, Object argument) {
    try {
      BufferedWriter requests = process.outputWriter(StandardCharsets.UTF_8);
      requests.write(JSON.writeValueAsString(List.of(action, argument)) + "\n");
      requests.flush();
      String answer = process.inputReader(StandardCharsets.UTF_8).readLine();
      if (answer == null) {
        throw new EOFException();
      }
      return JSON.readTree(answer);
    } catch (IOException e) {
      throw new UncheckedIOException(
          "%s failed at \"%s %s\"; see %s".formatted(tool, action, argument, log), e);
    }
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroy);
    process.destroy();
    process.onExit().join();
  }

  private record Spelling(Worker worker, String tool, String spelling) implements Contender {
    @Override
    public String digest() {
      return worker.ask("digest", spelling).asText();
    }

    @Override
    public double time() {
      return worker.ask("time", spelling).asDouble();
    }
  }
}
