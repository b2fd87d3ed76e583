package io.sparkragged.formats.internal.text.csv;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SeparatorSearchTest {
  /** Three of these have the low byte of a comma, of a space and of the search's own padding. */
  private static final String CHARACTERS = ",,,ab1-!é\u012C\u0120\u00FF \t";

  @ParameterizedTest
  @ValueSource(chars = {',', '\t', '\u012C', '\u00FF'})
  void findsWhatALoopFinds(char separator) {
    Random random = new Random(separator);
    SeparatorSearch search = new SeparatorSearch();
    for (int trial = 0; trial < 2000; trial++) {
      int length = trial == 0 ? SeparatorSearch.MAX_LENGTH : random.nextInt(140);
      int choices = trial % 2 == 0 ? CHARACTERS.length() : CHARACTERS.indexOf('é');
      StringBuilder line = new StringBuilder();
      random.ints(length, 0, choices).forEach(i -> line.append(CHARACTERS.charAt(i)));

      assertThat(search.cellEnds(line.toString(), separator))
          .containsExactly(
              IntStream.rangeClosed(0, length)
                  .filter(at -> at == length || line.charAt(at) == separator)
                  .toArray());
      assertThat(search.mayHaveSpaces()).isEqualTo(line.chars().anyMatch(c -> (c & 0xff) <= ' '));
    }
  }
}
