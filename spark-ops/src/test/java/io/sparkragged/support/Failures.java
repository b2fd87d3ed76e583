package io.sparkragged.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.List;
import org.apache.spark.sql.AnalysisException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Checks what a failed query says. */
public final class Failures {
  private Failures() {}

  /** Checks that the query fails with a message that holds every word, in any letter case. */
  public static Throwable assertFails(String what, ThrowingCallable query, List<String> words) {
    Throwable failure = catchThrowable(query);
    assertThat(failure).as("the failure of %s", what).isNotNull();
    for (String word : words) {
      assertThat(ownMessage(failure)).as("the failure of %s", what).containsIgnoringCase(word);
    }
    return failure;
  }

  /** Leaves out the plans, task numbers and stack traces in which any number could be found. */
  private static String ownMessage(Throwable failure) {
    if (failure instanceof AnalysisException analysis) {
      return analysis.message().replaceAll("SQLSTATE: \\w+", "");
    }
    String message = String.valueOf(failure.getMessage());
    return message.startsWith("Job aborted") && failure.getCause() != null
        ? ownMessage(failure.getCause())
        : message;
  }
}
