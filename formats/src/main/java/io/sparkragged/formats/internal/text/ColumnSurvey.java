package io.sparkragged.formats.internal.text;

import io.sparkragged.formats.internal.text.ListParser.Items;
import io.sparkragged.formats.internal.text.ListParser.Leaf;
import io.sparkragged.formats.internal.text.ListParser.Node;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What all the cells of a column say about its type. */
final class ColumnSurvey implements Serializable {
  private static final long serialVersionUID = 1;
  private static final List<Reading> ANY = List.of(Reading.values());
  private static final List<Reading> LITERALS = List.of(Reading.DECIMAL_POINT, Reading.BOOLEAN);

  final Tally scalars = new Tally();
  final Tally elements = new Tally();
  private long lists;
  private int depth;
  private boolean blank = true;
  private @Nullable String nullMarker;
  private @Nullable String nullWord;

  void add(String cell, Spellings spellings) {
    String text = cell.strip();
    blank &= text.isEmpty();
    if (!text.isEmpty() && spellings.isNullValue(text) && !spellings.isNullText(text)) {
      nullWord = text;
    }
    if (spellings.isNullMarker(text)) {
      nullMarker = text;
      return;
    }
    if (text.equalsIgnoreCase("nan")) {
      scalars.addNotANumber();
    } else if (!spellings.isNullValue(text)) {
      Items list = ListParser.parse(text);
      if (list == null) {
        scalars.add(text, ANY, spellings);
      } else {
        lists++;
        addElements(list, 0, spellings);
      }
    }
  }

  void addAll(ColumnSurvey other) {
    scalars.addAll(other.scalars);
    elements.addAll(other.elements);
    lists += other.lists;
    depth = Math.max(depth, other.depth);
    blank &= other.blank;
    nullMarker = nullMarker == null ? other.nullMarker : nullMarker;
    nullWord = nullWord == null ? other.nullWord : nullWord;
  }

  boolean isBlank() {
    return blank;
  }

  boolean isNull() {
    return lists == 0 && scalars.count() == 0 && !scalars.has(Tally.Trait.FRACTION_AFTER_POINT);
  }

  /** One of the cells that would be NULL among numbers, if there is any. */
  Optional<String> nullMarker() {
    return Optional.ofNullable(nullMarker);
  }

  /** One of the cells that are NULL among numbers only by custom, and not by the user's word. */
  Optional<String> nullWord() {
    return Optional.ofNullable(nullWord);
  }

  boolean hasLists() {
    return lists > 0;
  }

  /** How deep the lists are nested, or 0 if most cells hold none. */
  int depth() {
    return lists >= scalars.count() ? depth : 0;
  }

  private void addElements(Node node, int level, Spellings spellings) {
    if (node instanceof Items items) {
      depth = Math.max(depth, level + 1);
      items.nodes().forEach(inner -> addElements(inner, level + 1, spellings));
    } else if (node instanceof Leaf leaf
        && !leaf.isNull()
        && !leaf.text().equals(ListParser.ELLIPSIS)) {
      // Spark's JSON puts the doubles that are not finite in quotes.
      if (leaf.quoted()
          ? leaf.text().matches("NaN|-?Infinity")
          : leaf.text().equalsIgnoreCase("nan")) {
        elements.addNotANumber();
      } else {
        elements.add(leaf.text(), leaf.quoted() ? Reading.DATES : LITERALS, spellings);
      }
    }
  }
}
