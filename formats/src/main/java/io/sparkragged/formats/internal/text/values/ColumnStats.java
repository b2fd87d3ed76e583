package io.sparkragged.formats.internal.text.values;

import io.sparkragged.formats.internal.text.values.ListParser.Items;
import io.sparkragged.formats.internal.text.values.ListParser.Leaf;
import io.sparkragged.formats.internal.text.values.ListParser.Node;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What all the cells of a column say about its type. */
public final class ColumnStats implements Serializable {
  private static final long serialVersionUID = 1;
  private static final List<Notation> LITERALS = List.of(Notation.DECIMAL_POINT, Notation.BOOLEAN);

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
    if (!text.isEmpty() && values.isNullValue(text) && !values.isNullText(text)) {
      nullWord = text;
    }
    if (values.isNullMarker(text)) {
      nullMarker = text;
      return;
    }
    if (text.equalsIgnoreCase("nan")) {
      scalars.addNotANumber();
    } else if (!values.isNullValue(text)) {
      Items list = ListParser.parse(text);
      if (list == null) {
        scalars.add(text, values);
      } else {
        lists++;
        addElements(list, 0, values);
      }
    }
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
      if (leaf.quoted()
          ? leaf.text().matches("NaN|-?Infinity")
          : leaf.text().equalsIgnoreCase("nan")) {
        elements.addNotANumber();
      } else {
        elements.add(leaf.text(), leaf.quoted() ? Notation.DATES : LITERALS, values);
      }
    }
  }
}
