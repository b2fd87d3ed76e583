package io.sparkragged.formats.internal.text;

import static org.assertj.core.api.Assertions.assertThat;

import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import io.sparkragged.formats.internal.text.CsvScanner.Line;
import java.io.IOException;
import java.io.StringReader;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.spark.sql.types.DataType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParsersTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "2024/1/31 | 2024-01-31",
        "31.01.24 | 2024-01-31",
        "01/02/69 | 1969-02-01",
        "31-JAN-2024 | 2024-01-31",
        "Wednesday, January 31st, 2024 | 2024-01-31",
        "31 Jan 2024 12:05 am | 2024-01-31T00:05",
        "2024-01-31T09:05:00.25+01:00 | 2024-01-31T08:05:00.250Z",
        "Wed Jan 31 09:05:00 +0000 2024 | 2024-01-31T09:05:00Z",
        "2023-02-29 | null",
        "1.2.10 | null",
        "12 Monkeys 1995 | null"
      })
  void readsDates(String text, String expected) {
    assertThat(String.valueOf(DateTimes.parse(text, Reading.DAY_FIRST, Spellings.USUAL)))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1,234 | 1234 | 1.234",
        "0,234 | null | 0.234",
        "1,234.5 | 1234.5 | null",
        "1 234,5 | null | 1234.5",
        "−1e-3 | -1e-3 | -1e-3",
        "1,23,4 | null | null",
        "12e999 | null | null",
        "1d | null | null"
      })
  void readsNumbers(String text, String withPoint, String withComma) {
    assertThat(String.valueOf(Numbers.canonical(text, Reading.DECIMAL_POINT))).isEqualTo(withPoint);
    assertThat(String.valueOf(Numbers.canonical(text, Reading.DECIMAL_COMMA))).isEqualTo(withComma);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "[deleted]",
        "[1, 2",
        "[1,,2]",
        "[1,5 2,5]",
        "[1] and more",
        "(7.75)",
        "[date(2024, 1, 2)]"
      })
  void takesNothingElseForAList(String text) {
    assertThat(ListParser.parse(text)).isNull();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tinyint       | 127                           | 128
          decimal(4,2)  | 1.250                         | 1.255
          decimal(4,2)  | "1.25"                        | "1.255"
          float         | 16777216                      | 16777217
          float         | 0.1                           | 1e39
          double        | 100000000000000000000         | 9007199254740993
          double        | 9007199254740992.0            | 9007199254740993.0
          date          | "2024/5/1"                    | "20240501"
          double        | "NaN"                         | 1e999
          date          | "2024-05-01T00:00:00"         | "2024-05-01 00:00:01"
          date          | "2024-05-01"                  | "2024-05-01T18"
          timestamp     | 1714586400                    | 1714586400000
          timestamp     | "2024-03-31 03:30"            | "2024-03-31 02:30"
          timestamp     | "2024-05-01 09:00:00.1234560" | "2024-05-01 09:00:00.1234567"
          timestamp_ntz | "2024-10-27T00:30Z"           | "2024-10-27T01:30Z"
          """)
  void aValueFitsATypeOnlyIfItStaysTheSame(String type, String kept, String changed) {
    JsonFitter fitter =
        new JsonFitter(
            DataType.fromDDL("array<" + type + ">"),
            true,
            Spellings.USUAL,
            ZoneId.of("Europe/Berlin"));
    JsonFitter.Fitted fitted = fitter.fit("[%s, %s, null]".formatted(kept, changed), "a");
    assertThat(fitted.json()).isEqualTo("[%s,null,null]", kept);
    assertThat(fitted.fault()).contains("'a'", changed.replace("\"", ""), type);
  }

  @Test
  void aPatternWithHoursAloneKeepsThem() {
    Spellings hours = new Spellings(null, List.of("yyyyMMddHH"), null, false);
    assertThat(DateTimes.parse("2024050118", Reading.DAY_FIRST, hours))
        .hasToString("2024-05-01T18:00");
  }

  @Test
  void noTextBreaksTheParsersOfCells() {
    String[] pieces =
        "[ ] ( ) , . ' \" \\ u x 0 1 31 2024 - / : e T Jan array( nan ... Z +".split(" ", -1);
    Random random = new Random(5);
    ColumnSurvey survey = new ColumnSurvey();
    for (int i = 0; i < 20_000; i++) {
      survey.add(text(random, pieces, 8), Spellings.USUAL);
    }
    survey.add("[".repeat(100_000), Spellings.USUAL);
    assertThat(survey.hasLists()).isTrue();
    assertThat(survey.scalars.fits(Reading.DECIMAL_POINT)).isPositive();
  }

  /** The survey vouches for what Spark will read, so the two must cut it alike. */
  @Test
  void whatTheScannerAcceptsSparksParserCutsAlike() throws IOException {
    String[] pieces = {"a", "b c", " ", "\t", ",", ",", "\"", "\"", "\"\"", "\n", "\\"};
    CsvParserSettings settings = new CsvParserSettings();
    settings.setIgnoreLeadingWhitespaces(true);
    settings.setIgnoreTrailingWhitespaces(false);
    settings.setNullValue("");
    settings.setEmptyValue("");
    settings.setInputBufferSize(128);
    settings.setReadInputOnSeparateThread(false);
    settings.getFormat().setLineSeparator("\n");
    CsvParser parser = new CsvParser(settings);
    Random random = new Random(5);
    int compared = 0;
    for (int i = 0; i < 3000; i++) {
      String text = text(random, pieces, 10) + "\n";
      CsvScanner scanner =
          new CsvScanner(
              new StringReader(text), new Dialect(",", '"', '"', Dialect.NONE, true), 1 << 20);
      List<Line> lines = new ArrayList<>();
      for (Line line = scanner.next(); line != null; line = scanner.next()) {
        lines.add(line);
      }
      if (lines.stream().allMatch(line -> line.fault() == null)) {
        compared++;
        assertThat(
                parser.parseAll(new StringReader(text)).stream()
                    .map(fields -> List.of(fields))
                    .filter(fields -> !fields.equals(List.of("")))
                    .toList())
            .as(text)
            .isEqualTo(
                lines.stream()
                    .map(Line::fields)
                    .filter(fields -> !fields.isEmpty() && !fields.equals(List.of("")))
                    .toList());
      }
    }
    assertThat(compared).isGreaterThan(1000);
  }

  private static String text(Random random, String[] pieces, int longest) {
    return random
        .ints(1 + random.nextInt(longest), 0, pieces.length)
        .mapToObj(i -> pieces[i])
        .collect(Collectors.joining());
  }
}
