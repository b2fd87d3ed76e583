package io.sparkragged.formats.internal.text.csv;

import static org.assertj.core.api.Assertions.assertThat;

import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import io.sparkragged.formats.internal.text.TextOptions;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvRecordReaderTest {
  @ParameterizedTest
  @ValueSource(strings = {",", "\t", "::"})
  void aStrayQuoteCostsOnlyItsOwnLine(String separator) throws IOException {
    String text = "1,\"a\r\nb\"\r2,\"x\"y\n3,\"open\r\n4,\"\"\"z\"\n5,\"open\n6,";
    assertThat(read(text.replace(",", separator), separator, Map.of()))
        .extracting(row -> row.line() + " " + (row.fault() == null ? row.cells() : row.fault()))
        .containsExactly(
            "1 [1, a\r\nb]",
            "3 has text after a closing quote",
            "4 opens a quote that is not closed properly",
            "5 [4, \"z]",
            "6 opens a quote that is never closed",
            "7 [6, null]");
  }

  @Test
  void recordsMayBeLongerThanTheBuffers() throws IOException {
    String cell = "word\r\n".repeat(20_000);
    List<CsvRecord> records = read(("\"" + cell + "\",a\r\n").repeat(3), ",", Map.of());
    assertThat(records).extracting(CsvRecord::line).containsExactly(1L, 20_002L, 40_003L);
    assertThat(records).extracting(CsvRecord::cells).containsOnly(List.of(cell, "a"));
  }

  @Test
  void aCellOfSpacesIsNullIfEitherEndIsTrimmed() throws IOException {
    assertThat(
            read(" , a , ,\"\"\n", ",", Map.of("ignoreLeadingWhiteSpace", "false")).get(0).cells())
        .containsExactly(null, " a", null, "");
  }

  @Test
  void aLineAtATimeGivesTheCellsOfTheWholeText() throws IOException {
    String[] pieces = {"a", "b c", " ", "\t", ",", ",", "\"", "\"", "\"\"", "\n", "\\"};
    CsvParserSettings settings = new CsvParserSettings();
    settings.setNullValue("");
    settings.setEmptyValue("");
    settings.setInputBufferSize(128);
    settings.setReadInputOnSeparateThread(false);
    settings.getFormat().setLineSeparator("\n");
    CsvParser parser = new CsvParser(settings);
    Random random = new Random(5);
    int compared = 0;
    for (int i = 0; i < 3000; i++) {
      String text =
          random
              .ints(1 + random.nextInt(10), 0, pieces.length)
              .mapToObj(n -> pieces[n])
              .collect(Collectors.joining("", "", "\n"));
      List<CsvRecord> records = read(text, ",", Map.of());
      if (records.stream().allMatch(record -> record.fault() == null)) {
        compared++;
        assertThat(
                records.stream()
                    .map(CsvRecord::fields)
                    .filter(fields -> !fields.isEmpty() && !fields.equals(List.of("")))
                    .toList())
            .as(text)
            .isEqualTo(
                parser.parseAll(new StringReader(text)).stream()
                    .map(fields -> List.of(fields))
                    .filter(fields -> !fields.equals(List.of("")))
                    .toList());
      }
    }
    assertThat(compared).isGreaterThan(1000);
  }

  @ParameterizedTest
  @ValueSource(strings = {",", "\t", " ", "::"})
  void theShortcutGivesTheCellsOfUnivocity(String separator) throws IOException {
    String[] pieces = {
      "a", "é7", "b c", " ", separator, separator, separator, "\"", "\"x\"", "\"\"", "\\\"", "\\",
      "\n", "\n", "#"
    };
    Random random = new Random(7);
    String text =
        random
            .ints(20_000, 0, pieces.length)
            .mapToObj(n -> pieces[n])
            .collect(Collectors.joining());
    for (Map<String, String> options :
        List.of(Map.of("comment", "#"), Map.of("escape", "\\"), Map.of("quote", ""))) {
      Map<String, String> slow = new HashMap<>(options);
      slow.put("emptyValue", "");
      List<CsvRecord> records = read(text, separator, options);
      List<CsvRecord> expected = read(text, separator, slow);
      for (int i = 0; i < expected.size(); i++) {
        assertThat(records.get(i)).as("%s", options).isEqualTo(expected.get(i));
      }
      assertThat(records).hasSameSizeAs(expected);
      assertThat(records.stream().filter(row -> row.cells() instanceof RegularCells).count())
          .isGreaterThan(200);
    }
  }

  @Test
  void runsOfBlanksSeparateCellsOutsideQuotes() throws IOException {
    assertThat(read("  1 \t5\"  \"a  \"\" b\"   c \n", CsvDialect.BLANKS, Map.of()).get(0).cells())
        .containsExactly("1", "5\"", "a  \" b", "c");
  }

  private static List<CsvRecord> read(String text, String separator, Map<String, String> options)
      throws IOException {
    CsvDialect dialect = new CsvDialect(separator, false, new TextOptions(options, false));
    CsvRecordReader reader = new CsvRecordReader(new StringReader(text), dialect);
    List<CsvRecord> records = new ArrayList<>();
    for (CsvRecord record = reader.next(); record != null; record = reader.next()) {
      records.add(record);
    }
    return records;
  }
}
