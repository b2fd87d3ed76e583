package io.sparkragged.benchmarks;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The peers' processes, each started when first needed and kept until the run ends. */
final class Peers implements AutoCloseable {
  private final Path folder;
  private final int threads;
  private final Predicate<String> isCompared;
  private final Map<Peer, Worker> workers = new EnumMap<>(Peer.class);
  private final Map<Peer, String> notes = new EnumMap<>(Peer.class);

  Peers(Path folder, int threads, Predicate<String> isCompared) {
    this.folder = folder;
    this.threads = threads;
    this.isCompared = isCompared;
  }

  /** The spellings that these peers have for a task. They serve until the next call. */
  List<Contender> contenders(Worker.Task task, Peer... peers) {
    List<Contender> contenders = new ArrayList<>();
    for (Peer peer : peers) {
      if (!isCompared.test(peer.tool)) {
        continue;
      }
      if (Files.exists(peer.installation(folder))) {
        contenders.addAll(workers.computeIfAbsent(peer, this::start).open(task));
      } else {
        notes.put(peer, peer.tool + " was skipped: there is no " + peer.installation(folder));
      }
    }
    return contenders;
  }

  /** Each peer's version, or why it was skipped. */
  Collection<String> notes() {
    return notes.values();
  }

  private Worker start(Peer peer) {
    Worker worker = new Worker(peer.tool, peer.command(folder), threads);
    notes.put(peer, peer.tool + " " + worker.version());
    return worker;
  }

  @Override
  public void close() {
    workers.values().forEach(Worker::close);
  }
}
