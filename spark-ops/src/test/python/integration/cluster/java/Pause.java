import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.TaskContext;

/**
 * Holds one thread of an application for good at a chosen event, so that a check can end its
 * process exactly there. The folder {@code -Dpause.folder} has the event's pattern and text that
 * the thread's stack must hold, and receives a report.
 */
final class Pause {
  private static final Path FOLDER = Path.of(System.getProperty("pause.folder"));
  private static final long BYTES = Long.getLong("pause.bytes");
  private static final Map<String, Long> MOVED = new HashMap<>();
  private static final Set<Integer> STAGES_MET = new HashSet<>();

  private Pause() {}

  /** Reading or writing is an event once for each task: when it has moved enough bytes. */
  static void moved(String event, int bytes) throws IOException {
    TaskContext task = TaskContext.get();
    if (task == null || bytes <= 0) {
      return;
    }
    long total;
    synchronized (MOVED) {
      total = MOVED.merge(task.taskAttemptId() + event, (long) bytes, Long::sum);
    }
    if (total >= BYTES && total - bytes < BYTES) {
      reached(event);
    }
  }

  static void reached(String event) throws IOException {
    TaskContext task = TaskContext.get();
    if (!event.matches(Files.readString(FOLDER.resolve("event")))
        || !stack().contains(Files.readString(FOLDER.resolve("frame")))
        || (task != null && isFirstOfItsStage(task))
        || !FOLDER.resolve("taken").toFile().createNewFile()) {
      return;
    }
    long taskId = task == null ? -1 : task.taskAttemptId();
    String report = ProcessHandle.current().pid() + "\n" + taskId;
    Files.move(Files.writeString(FOLDER.resolve("draft"), report), FOLDER.resolve("paused"));
    while (true) {
      LockSupport.park();
    }
  }

  static String stack() {
    return Arrays.stream(new Throwable().getStackTrace())
        .map(StackTraceElement::toString)
        .collect(joining("\n"));
  }

  /** An executor that has finished a task has results to lose as well. */
  private static synchronized boolean isFirstOfItsStage(TaskContext task) {
    return STAGES_MET.add(task.stageId());
  }
}
