package io.sparkragged.formats.internal.text.values;

import io.sparkragged.formats.internal.text.values.ListParser.Items;
import io.sparkragged.formats.internal.text.values.ListParser.Leaf;
import io.sparkragged.formats.internal.text.values.ListParser.Node;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What all the cells of a column say about its type. */
public final class ColumnStats implements Serializable {
  private static final long serialVersionUID = 1;
  private static final List<Notation> LITERALS = List.of(Notation.DECIMAL_POINT, Notation.BOOLEAN);

  private static final Set<String> NOT_FINITE = Set.of("NaN", "Infinity", "-Infinity");

  final ValueStats scalars = new ValueStats();
  final ValueStats elements = new ValueStats();
  private long lists;
  private int depth;
  private boolean blank = true;
  private @Nullable String nullMarker;
  private @Nullable String nullWord;

  public void add(@Nullable String cell, ValueParser values) {
    String text = cell == null ? "" : cell.strip();
    blank &= text.isEmpty();
    boolean isNull = values.isNullValue(text);
    if (isNull && !text.isEmpty() && !values.isNullText(text)) {
      nullWord = text;
    }
    if (isNull && values.isNullMarker(text)) {
      nullMarker = text;
    } else if (text.equalsIgnoreCase("nan")) {
      scalars.addNotANumber();
    } else if (!isNull && !addList(text, values)) {
      scalars.addLiteral(text, 0, text.length(), ValueStats.ALL, values);
    }
  }

  /**
   * Counts a cell that can tell nothing new, given as a range of the text. Returns false for any
   * other, which needs {@link #add}.
   */
  public boolean addIfFamiliar(String text, int from, int to, ValueParser values) {
    if (from == to) {
      return true;
    }
    return !values.mayBeNull(text, from, to)
        && !ListParser.mayStartAt(text, from)
        && scalars.addIfFamiliar(text, from, to);
  }

  private boolean addList(String text, ValueParser values) {
    int[] items = PlainNumbers.items(text);
    if (items != null) {
      depth = Math.max(depth, 1);
      for (int i = 0; i < items.length; i += 2) {
        elements.addLiteral(text, items[i], items[i + 1], LITERALS, values);
      }
    } else {
      Items list = ListParser.parse(text);
      if (list == null) {
        return false;
      }
      addElements(list, 0, values);
    }
    lists++;
    return true;
  }

  /** Like {@link #add}, but only counts the cell once the column has proved not to hold dates. */
  public void addPossibleDate(String cell, ValueParser values) {
    if (scalars.count() < ValueStats.SAMPLE_VALUES || isMostlyDates()) {
      add(cell, values);
    } else {
      scalars.addUnparsed();
    }
  }

  public void addAll(ColumnStats other) {
    scalars.addAll(other.scalars);
    elements.addAll(other.elements);
    lists += other.lists;
    depth = Math.max(depth, other.depth);
    blank &= other.blank;
    nullMarker = nullMarker == null ? other.nullMarker : nullMarker;
    nullWord = nullWord == null ? other.nullWord : nullWord;
  }

  public boolean isBlank() {
    return blank;
  }

  /** Whether the column has no values, not even NaN. */
  boolean isNull() {
    return lists == 0
        && scalars.count() == 0
        && !scalars.has(ValueStats.Trait.FRACTION_AFTER_POINT);
  }

  /** A cell such as {@code NULL} or {@code #N/A}, which programs write for NULL. */
  public Optional<String> nullMarker() {
    return Optional.ofNullable(nullMarker);
  }

  /** A cell that would be NULL among numbers, although the user has not named it. */
  public Optional<String> nullWord() {
    return Optional.ofNullable(nullWord);
  }

  public boolean isMostlyDates() {
    return scalars.isMostlyDates();
  }

  boolean hasLists() {
    return lists > 0;
  }

  /** How deep the lists are nested, or 0 if most cells hold none. */
  public int depth() {
    return lists >= scalars.count() ? depth : 0;
  }

  private void addElements(Node node, int level, ValueParser values) {
    if (node instanceof Items items) {
      depth = Math.max(depth, level + 1);
      items.nodes().forEach(inner -> addElements(inner, level + 1, values));
    } else if (node instanceof Leaf leaf
        && !leaf.isNull()
        && !leaf.text().equals(ListParser.ELLIPSIS)) {
      // Spark's JSON puts the doubles that are not finite in quotes.
      if (leaf.quoted() ? NOT_FINITE.contains(leaf.text()) : leaf.text().equalsIgnoreCase("nan")) {
        elements.addNotANumber();
      } else if (leaf.quoted()) {
        elements.add(leaf.text(), Notation.DATES, values);
      } else {
        elements.addLiteral(leaf.text(), 0, leaf.text().length(), LITERALS, values);
      }
    }
  }
}
