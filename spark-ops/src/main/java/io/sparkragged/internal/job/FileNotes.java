package io.sparkragged.internal.job;

import io.sparkragged.formats.internal.CurrentFile;
import java.net.URI;
import java.util.Arrays;
import java.util.Optional;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.TaskContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.SparkPlugin;
import org.apache.spark.util.TaskFailureListener;
import org.jspecify.annotations.Nullable;

/**
 * Notes on a task's failure which file the task was reading. Only its own thread knows that, and a
 * plugin reaches it without a change to the plan.
 */
public final class FileNotes implements SparkPlugin {
  static Optional<URI> fileOf(Throwable failure) {
    return ExceptionUtils.getThrowableList(failure).stream()
        .flatMap(cause -> Arrays.stream(cause.getSuppressed()))
        .filter(Note.class::isInstance)
        .map(note -> URI.create(note.getMessage()))
        .findFirst();
  }

  @Override
  public @Nullable DriverPlugin driverPlugin() {
    return null;
  }

  @Override
  public ExecutorPlugin executorPlugin() {
    return new ExecutorPlugin() {
      @Override
      public void onTaskStart() {
        TaskContext.get().addTaskFailureListener((TaskFailureListener) FileNotes::note);
      }
    };
  }

  private static void note(TaskContext task, Throwable failure) {
    if (!CurrentFile.get().isEmpty()) {
      failure.addSuppressed(new Note(CurrentFile.get()));
    }
  }

  private static final class Note extends Exception {
    private static final long serialVersionUID = 1;

    Note(String file) {
      super(file, null, false, false);
    }
  }
}
