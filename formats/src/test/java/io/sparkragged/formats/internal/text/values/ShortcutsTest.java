package io.sparkragged.formats.internal.text.values;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.formats.internal.text.TextOptions;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

/** Each shortcut gives what the general parser does. */
class ShortcutsTest {
  private static final int CASES = 20_000;

  private final Random random = new Random(3);

  @Test
  void numbersHaveTheSameValues() {
    List<DataType> types =
        List.of(
            DataTypes.LongType, DataTypes.IntegerType, DataTypes.DoubleType, DataTypes.FloatType);
    int taken = 0;
    for (int i = 0; i < CASES; i++) {
      String text = number();
      DataType type = types.get(i % types.size());
      Object value = PlainNumbers.value(text, 0, text.length(), '.', type);
      if (value != null) {
        taken++;
        assertThat(Numbers.canonical(text, Notation.DECIMAL_POINT)).isEqualTo(text);
        assertThat(value).as(text).isEqualTo(Conversions.convert(text, type, ZoneOffset.UTC));
      }
    }
    assertThat(taken).isGreaterThan(CASES / 10);
  }

  @Test
  void numbersOfOneShapeSayTheSame() {
    Map<Integer, List<Object>> seen = new HashMap<>();
    for (int i = 0; i < CASES; i++) {
      String text = number();
      int shape = PlainNumbers.shape(text, 0, text.length());
      if (shape >= 0) {
        ValueStats stats = new ValueStats();
        List<Object> said = new ArrayList<>();
        said.add(stats.add(text, ValueStats.ALL, ValueParser.DEFAULT));
        for (ValueStats.Trait trait : ValueStats.Trait.values()) {
          said.add(stats.has(trait));
        }
        assertThat(said).as(text).isEqualTo(seen.computeIfAbsent(shape, unused -> said));
      }
    }
    assertThat(seen).hasSizeBetween(200, CASES / 10);
  }

  @Test
  void listsHaveTheSameItems() {
    int taken = 0;
    for (int i = 0; i < CASES; i++) {
      String text = "[" + number() + any(",", ", ", " ", ",,") + number() + any("]", "]", ",]", "");
      int[] bounds = PlainNumbers.items(text);
      if (bounds != null) {
        taken++;
        List<ListParser.Node> items = new ArrayList<>();
        for (int at = 0; at < bounds.length; at += 2) {
          items.add(new ListParser.Leaf(text.substring(bounds[at], bounds[at + 1]), false));
        }
        assertThat(new ListParser.Items(items)).isEqualTo(ListParser.parse(text));
      }
    }
    assertThat(taken).isGreaterThan(CASES / 20);
  }

  @Test
  void datesHaveTheSameValues() {
    int dates = 0;
    for (int i = 0; i < CASES; i++) {
      String mark = any("-", "/", ".");
      String year = any("2024", "1900", "0001", "24");
      String middle = any("1", "02", "12", "13", "0") + mark + any("1", "09", "29", "31", "123");
      String text =
          any(year + mark + middle, middle + mark + year)
              + any(
                  "", " 9:05", "T23:59:59", " 00:00:00.1", " 10:00:00.123456789", " 24:00", " 1:5")
              + any("", "", "", "Z", " UTC", "+01", "-0330", "+05:45", "+19", "+1", " PM");
      Notation order = Notation.DATES.get(i % 3);
      ValueParser values = new ValueParser(null, List.of(), i % 2 == 0 ? order : null, false);
      Object expected = DateTimes.parseAnyForm(text, order, values);
      dates += expected != null && NumericDate.scan(text) != null ? 1 : 0;
      assertThat((Object) DateTimes.parse(text, order, values)).as(text).isEqualTo(expected);
    }
    assertThat(dates).isGreaterThan(CASES / 20);
  }

  @Test
  void anOrdinaryPatternSetsTheOrderAndAnotherIsFollowed() {
    Map.of(
            "M/d/yyyy H:mm", "1/2/2024 9:05 = 2024-01-02T09:05",
            "dd.MM.yyyy", "01.02.2024 = 2024-02-01",
            "yyyy-dd-MM", "2024-01-02 = 2024-02-01",
            "yyyy-MM-dd'T'HH:mm'Z'", "2024-01-02T09:05Z = 2024-01-02T09:05")
        .forEach(
            (pattern, example) -> {
              ValueParser values =
                  ValueParser.of(new TextOptions(Map.of("dateFormat", pattern), false));
              Notation order = values.dateOrder() == null ? Notation.DAY_FIRST : values.dateOrder();
              String text = example.substring(0, example.indexOf(" = "));
              assertThat(text + " = " + values.read(text, order)).isEqualTo(example);
            });
  }

  private String number() {
    return any("", "", "-")
        + any("", "", "", "0", "9", "92233720368547758", "214748364")
        + digits(random.nextInt(random.nextBoolean() ? 4 : 20))
        + any("", "", ".", ".0", ".000", "." + digits(random.nextInt(6)), "," + digits(3), ",5");
  }

  private String digits(int count) {
    StringBuilder digits = new StringBuilder();
    random.ints(count, 0, 10).forEach(digits::append);
    return digits.toString();
  }

  private String any(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
