package io.sparkragged.internal.job;

import io.sparkragged.formats.internal.CurrentFile;
import io.sparkragged.formats.internal.FileException;
import io.sparkragged.formats.internal.WrongOptionException;
import io.sparkragged.formats.internal.text.TextException;
import io.sparkragged.kernels.RaggedException;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.AnalysisException;
import picocli.CommandLine.ParameterException;

/** Turns a chain of exceptions into an exit status and one plain line. */
final class Failures {
  private static final int LONGEST_MESSAGE = 1000;
  private static final int LONGEST_VALUE = 120;

  /** Error codes, positions in generated text and stack frames, which mean nothing to a user. */
  private static final Pattern NOISE =
      Pattern.compile(
          "^\\s*\\[[A-Z][A-Z0-9_.]+] |\\s*SQLSTATE: \\w{5}|; line \\d+ pos \\d+;?"
              + "|(?s:\\n\\s*(at |== SQL|== DataFrame).*)");

  private Failures() {}

  /** Takes the input's file too, if it has just one. */
  static Outcome outcome(Throwable failure, Optional<URI> onlyFile) {
    String line = explain(failure);
    Optional<String> file = FileNotes.fileOf(failure).or(() -> onlyFile).map(CurrentFile::display);
    if (RowFaults.isPlainlyOfRow(failure) && file.isPresent() && !line.contains(file.get())) {
      line = StringUtils.removeEnd(line, ".") + " (in " + file.get() + ")";
    }
    if (failure instanceof ParameterException wrong) {
      String command = wrong.getCommandLine().getCommandSpec().qualifiedName();
      line = StringUtils.stripEnd(line, ".") + "; see '" + command + " --help'";
    }
    boolean wrongCall =
        failure instanceof WrongCallException
            || failure instanceof ParameterException
            || failure instanceof AnalysisException
            || ExceptionUtils.indexOfType(failure, WrongOptionException.class) >= 0
            || isUnknownSource(failure);
    return new Outcome(
        wrongCall ? Outcome.WRONG_CALL : Outcome.FAILED_RUN,
        line.endsWith(".") || line.endsWith("?") ? line : line + ".");
  }

  /** The message of the most telling cause, with the file where Spark knows it. */
  static String explain(Throwable failure) {
    List<Throwable> chain = ExceptionUtils.getThrowableList(failure);
    for (Throwable cause : chain) {
      if (cause instanceof OutOfMemoryError) {
        return "Spark ran out of memory; raise SPARK_RAGGED_MEMORY, or spark-submit's"
            + " --driver-memory or --executor-memory";
      }
      if (isUnknownSource(cause)) {
        return "Spark has no data source called '"
            + parameter(chain, "provider").orElse("")
            + "'; use "
            + Format.names()
            + ", or add the source's jar";
      }
      if (speaksForItself(cause)) {
        return message(cause);
      }
    }
    // The path in the failure of a row may be that of the output, which is not to blame.
    Optional<String> place =
        RowFaults.isPlainlyOfRow(failure)
            ? expression(chain).map(text -> text + ": ")
            : parameter(chain, "path").map(path -> "Failed on " + path + ": ");
    return place.orElse("") + misfit(chain).orElseGet(() -> message(tellingCause(chain)));
  }

  /** The call in the user's SQL that failed, which Spark's own messages do not name. */
  private static Optional<String> expression(List<Throwable> chain) {
    return chain.stream()
        .filter(SparkThrowable.class::isInstance)
        .flatMap(cause -> Arrays.stream(((SparkThrowable) cause).getQueryContext()))
        .map(context -> StringUtils.abbreviate(oneLine(context.fragment()), LONGEST_VALUE))
        .filter(text -> !text.isEmpty())
        .findFirst();
  }

  static boolean isUnknownSource(Throwable failure) {
    return failure instanceof ClassNotFoundException
        && String.valueOf(failure.getMessage()).contains("DATA_SOURCE_NOT_FOUND");
  }

  private static boolean speaksForItself(Throwable cause) {
    return cause instanceof RaggedException
        || cause instanceof FileException
        || cause instanceof TextException
        || cause instanceof WrongCallException
        || cause instanceof JobFailedException
        || cause instanceof ParameterException
        || cause instanceof AnalysisException;
  }

  /** Spark's own words for a value that does not fit the schema speak of parser tokens. */
  private static Optional<String> misfit(List<Throwable> chain) {
    return parameter(chain, "fieldValue")
        .map(value -> StringUtils.abbreviate(value, LONGEST_VALUE))
        .flatMap(
            value ->
                parameter(chain, "dataType")
                    .map(type -> "the value '" + value + "' does not fit the type " + type));
  }

  /** Outer exceptions only say that a task or a stage failed. */
  private static Throwable tellingCause(List<Throwable> chain) {
    return chain.stream()
        .filter(cause -> StringUtils.isNotBlank(cause.getMessage()))
        .reduce((outer, inner) -> inner)
        .orElse(chain.get(0));
  }

  private static Optional<String> parameter(List<Throwable> chain, String name) {
    return chain.stream()
        .filter(SparkThrowable.class::isInstance)
        .map(cause -> ((SparkThrowable) cause).getMessageParameters().get(name))
        .filter(Objects::nonNull)
        .map(Failures::oneLine)
        .findFirst();
  }

  private static String message(Throwable cause) {
    // The full message of an AnalysisException ends with the whole query plan.
    String text =
        cause instanceof AnalysisException analysis
            ? analysis.getSimpleMessage()
            : cause.getMessage();
    if (text == null || cause instanceof LinkageError) {
      text = cause.toString();
    }
    return StringUtils.abbreviate(oneLine(NOISE.matcher(text).replaceAll("")), LONGEST_MESSAGE);
  }

  private static String oneLine(String text) {
    return text.strip().replaceAll("\\s*\\p{Cntrl}+\\s*", " ");
  }
}
