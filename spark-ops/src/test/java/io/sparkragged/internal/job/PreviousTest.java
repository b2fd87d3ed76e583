package io.sparkragged.internal.job;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.Vocabulary;
import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code sequences --previous}, which must give the rows of a run on all events. */
@ExtendWith(LocalSpark.class)
class PreviousTest {
  private static final String HEADER = "user,time,item\n";
  private static final List<String> DAYS =
      List.of(
          "007,2026-03-01 10:00:00,tea\n007,2026-03-02 10:00:00,rye\n08,2026-03-01 09:00:00,\n",
          // One event ties with an earlier one, and one is late.
          "007,2026-03-02 10:00:00,jam\n007,2026-03-01 11:00:00,tea\n09,2026-03-02 08:00:00,oat\n",
          "",
          "08,2026-03-04 10:00:00,fig\n007,2026-03-04 10:00:00,rye\n");

  @TempDir Path folder;
  private SparkSession spark;
  private Path days;
  private Path state;

  @BeforeEach
  void write(SparkSession session) throws IOException {
    spark = session;
    days = Files.createDirectory(folder.resolve("days"));
    state = folder.resolve("state");
    for (int day = 0; day < DAYS.size(); day++) {
      Files.writeString(day(day), HEADER + DAYS.get(day));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "--max-length 3",
        "--max-length 0",
        "--ties value --output-format json",
        "--partition-by user --with n=size(item)"
      })
  void foldsEachDayIntoTheOutputOfTheDayBefore(String words) {
    Object[] options = words.split(" ", -1);
    Path all = folder.resolve("all");
    run(days, all, options).assertSucceeded();

    run(day(0), state, options).assertSucceeded();
    for (int day = 1; day < DAYS.size(); day++) {
      run(day(day), state, ArrayUtils.addAll(new Object[] {"--previous", state}, options))
          .assertSucceeded();
    }

    assertThat(rows(state)).hasSize(4).containsExactlyInAnyOrderElementsOf(rows(all));
  }

  @ParameterizedTest
  @ValueSource(strings = {"--output-format json", "--partition-by user"})
  void keepsWhatTheNewEventsLack(String words) throws IOException {
    Object[] options = ArrayUtils.addAll(words.split(" ", -1), "--previous", state.toString());
    String event = "{\"user\": true, \"time\": %s, \"item\": %s}";
    Path today = folder.resolve("today.jsonl");
    Files.writeString(today, event.formatted(1.5, "{\"id\": \"007\", \"tag\": 3}"));
    run(today, state, options[0], options[1], "--where", "false").assertSucceeded();
    run(today, state, options).assertSucceeded();

    run(Files.writeString(today, event.formatted(2, "{\"id\": \"x\"}")), state, options)
        .assertSucceeded();

    assertThat(Run.transform(spark, state, "--select", "user,time,item").table())
        .containsExactly("user|time|item", "true|[1.5, 2.0]|[{007, 3}, {x, NULL}]");
  }

  @Test
  void readsIdsAsTextOnceSomeAre() throws IOException {
    Path today = folder.resolve("today.csv");
    run(Files.writeString(today, HEADER + "1,1,5\n"), state).assertSucceeded();

    for (String event : List.of("1,2,A6", "1,3,7")) {
      run(Files.writeString(today, HEADER + event), state, "--previous", state).assertSucceeded();
    }

    assertThat(Run.transform(spark, state, "--select", "item").table()).contains("[5, A6, 7]");
    run(Files.writeString(today, HEADER + "1,4,0.5"), state, "--previous", state)
        .assertFailed(2, "'item' holds string, but the input's holds double");
  }

  @Test
  void refusesToRoundIdsBesideFractions() throws IOException {
    String event = "{\"user\": %s, \"time\": 1, \"item\": {\"ids\": [%s]}}";
    long large = (1L << 53) + 1;
    Path ids = Files.writeString(folder.resolve("ids.jsonl"), event.formatted(large, large));
    Path today = folder.resolve("today.jsonl");
    run(ids, state).assertSucceeded();

    run(Files.writeString(today, event.formatted(1.5, 1)), state, "--previous", state)
        .assertFailed(1, "'user' holds " + large, "lose digits");
    run(Files.writeString(today, event.formatted(true, 1)), state, "--previous", state)
        .assertFailed(2, "'user' holds bigint, but the input's holds boolean");
    run(Files.writeString(today, event.formatted(1, 1.5)), state).assertSucceeded();
    run(ids, state, "--previous", state).assertFailed(1, "'item' holds", "lose digits");
  }

  @Test
  void marksItsListsWithNothingButTheirOrigin() {
    run(day(0), state).assertSucceeded();

    assertThat(spark.read().parquet(state.toString()).schema().fields())
        .extracting(field -> field.metadata().json())
        .containsOnly("{\"spark_ragged.origin\":\"events\"}");
    run(day(1), state, "--previous", state, "--write-option", "compresion=zstd")
        .assertFailed(2, "did you mean 'compression'");
  }

  @Test
  void startsFromCsvOutputOfDaysWithoutEvents() {
    run(day(2), state, "--output-format", "csv").assertSucceeded();
    for (int day : List.of(2, 3)) {
      run(day(day), state, "--previous", state, "--output-format", "csv").assertSucceeded();
    }

    assertThat(Run.transform(spark, state, "--select", "item").table())
        .containsExactlyInAnyOrder("item", "[fig]", "[rye]");
  }

  @Test
  void addsNewIdsToThoseOfAVocabulary() throws IOException {
    Path first = folder.resolve("first.vocab");
    Path second = folder.resolve("second.vocab");
    Vocabulary.fromValues(List.of("tea")).save(spark, first.toString());
    run(day(0), state, "--vocabulary", "item=" + first).assertSucceeded();

    run(day(1), state, "--previous", state).assertFailed(2, "'item' holds a vocabulary's ids");
    run(day(1), state, "--previous", state, "--extend-vocabulary", "item=" + first + "," + second)
        .assertSucceeded();

    assertThat(Run.transform(spark, state, "--select", "user,item").table())
        .containsExactlyInAnyOrder("user|item", "007|[2, 2, 1, 3]", "08|[NULL]", "09|[4]");
    assertThat(Vocabulary.load(spark, second.toString()).counts()).containsExactly(1L, 1L, 1L);
  }

  @Test
  void setsTheEarlierEventsOfABadKeyAside() {
    Path bad = folder.resolve("bad");
    run(day(0), state).assertSucceeded();

    Run run =
        run(
            day(1),
            state,
            "--previous",
            state,
            "--bad-rows",
            bad,
            "--with",
            "r=reverse_sequence(item, 1 + 9 * int(user = '007'))");

    assertThat(run.assertSucceeded().lastLine()).contains("1 good, 2 bad, and 2 of --previous");
    assertThat(rows(state)).hasSize(3);
    assertThat(Run.transform(spark, bad, "--select", "item").table())
        .containsExactlyInAnyOrder("item", "tea", "rye", "jam", "tea");
  }

  @Test
  void refusesListsThatNoLongerHoldTheEvents() {
    Path output = folder.resolve("out");
    Object[] padding = {"--with", "item=pad_sequence(item, 2, '')"};

    run(day(0), state, "--select", "user,item").assertSucceeded();
    run(day(1), output, "--previous", state).assertFailed(2, "no list 'time'", "--order-by");
    run(day(0), state, padding).assertSucceeded();
    run(day(1), output, "--previous", state).assertFailed(2, "'item' no longer holds", "--with");
    run(day(0), state, ArrayUtils.addAll(padding, "--output-format", "json")).assertSucceeded();
    run(day(1), output, ArrayUtils.addAll(padding, "--previous", state))
        .assertFailed(2, "does not say");
    run(day(1), output, "--previous", state).assertFailed(1, "must line up");
    assertThat(output).doesNotExist();
  }

  private Path day(int number) {
    return days.resolve(number + ".csv");
  }

  private Run run(Path input, Path output, Object... options) {
    Object[] call = {
      "sequences",
      "--input",
      input,
      "--output",
      output,
      "--overwrite",
      "--key",
      "user",
      "--order-by",
      "time",
      "--collect",
      "item,time"
    };
    return Run.of(spark, ArrayUtils.addAll(call, options));
  }

  private List<String> rows(Path output) {
    return Run.transform(
            spark, output, "--schema", "user string, item array<string>, time array<timestamp>")
        .table();
  }
}
