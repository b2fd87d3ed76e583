package io.sparkragged.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** Holds each release to the ones before it. {@code -Dregenerate} adds lines, and removes none. */
class PublicSurfaceTest {
  private static final Path LISTING =
      Path.of("src/test/resources/compatibility/public-surface.txt");

  @Test
  void allThatIsListedIsStillThere() throws Exception {
    NavigableSet<String> gone = new TreeSet<>(Files.readAllLines(LISTING));
    gone.removeAll(PublicSurface.lines());
    assertThat(gone).as("what users' programs rely on, and was removed or changed").isEmpty();
  }

  @Test
  void allThatIsPublicIsListed() throws Exception {
    NavigableSet<String> added = PublicSurface.lines();
    if (Boolean.getBoolean("regenerate")) {
      NavigableSet<String> both = new TreeSet<>(added);
      both.addAll(Files.readAllLines(LISTING));
      Files.write(LISTING, both);
    }
    Files.readAllLines(LISTING).forEach(added::remove);
    assertThat(added).as("new public names; hide them, or list them with -Dregenerate").isEmpty();
  }

  @Test
  void noPublicSignatureNamesAnInternalClass() throws Exception {
    assertThat(PublicSurface.lines()).noneMatch(line -> line.contains(".internal."));
  }
}
