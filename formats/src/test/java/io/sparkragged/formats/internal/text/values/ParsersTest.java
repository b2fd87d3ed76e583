package io.sparkragged.formats.internal.text.values;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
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
    assertThat(String.valueOf(DateTimes.parse(text, Notation.DAY_FIRST, ValueParser.DEFAULT)))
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
    assertThat(String.valueOf(Numbers.canonical(text, Notation.DECIMAL_POINT)))
        .isEqualTo(withPoint);
    assertThat(String.valueOf(Numbers.canonical(text, Notation.DECIMAL_COMMA)))
        .isEqualTo(withComma);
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

  @Test
  void unescapesTheStringsOfAList() {
    assertThat(ListParser.parse("['\\x41\\u0042\\U0001F600\\n\\\\n\\'$1\\q']"))
        .isEqualTo(new ListParser.Items(List.of(new ListParser.Leaf("AB😀\n\\n'$1\\q", true))));
  }

  @Test
  void aPatternWithHoursAloneKeepsThem() {
    ValueParser hours = new ValueParser(null, List.of("yyyyMMddHH"), null, false);
    assertThat(DateTimes.parse("2024050118", Notation.DAY_FIRST, hours))
        .hasToString("2024-05-01T18:00");
  }

  @Test
  void noTextBreaksTheParsersOfCells() {
    String[] pieces =
        "[ ] ( ) , . ' \" \\ u x 0 1 31 2024 - / : e T Jan array( nan ... Z +".split(" ", -1);
    Random random = new Random(5);
    ColumnStats stats = new ColumnStats();
    for (int i = 0; i < 20_000; i++) {
      stats.add(text(random, pieces, 8), ValueParser.DEFAULT);
    }
    stats.add("[".repeat(100_000), ValueParser.DEFAULT);
    assertThat(stats.hasLists()).isTrue();
    assertThat(stats.scalars.valid(Notation.DECIMAL_POINT)).isPositive();
  }

  private static String text(Random random, String[] pieces, int longest) {
    return random
        .ints(1 + random.nextInt(longest), 0, pieces.length)
        .mapToObj(i -> pieces[i])
        .collect(Collectors.joining());
  }
}
