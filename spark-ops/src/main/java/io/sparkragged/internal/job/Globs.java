package io.sparkragged.internal.job;

import static java.util.stream.Collectors.joining;

import io.sparkragged.formats.internal.text.TextSource;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;

/** Makes Hadoop's globs pass over hidden names, as a shell's do. */
final class Globs {
  private static final String SPECIAL = "*?[]{}\\";

  /** A name in a glob that starts like a hidden one, and the wildcard that follows, if any. */
  private static final Pattern HIDDEN_START =
      Pattern.compile("(?<=[/,]|/\\{)([._][^/,*?\\[{}\\\\]*)([*?\\[{\\\\]?)");

  private Globs() {}

  /** The folder above the first wildcard. */
  static Path base(Path glob) {
    Path base = glob;
    while (StringUtils.containsAny(base.toUri().getPath(), SPECIAL)) {
      base = base.getParent();
    }
    return base;
  }

  /** Whether a wildcard of the qualified glob stands for the start of a hidden name. */
  static boolean hides(Path glob, Path match) {
    int fixedDepth = base(glob).depth();
    for (Path part = match; part.depth() > fixedDepth; part = part.getParent()) {
      String name = part.getName();
      if (InputFiles.isHidden(name) && !spellsOut(glob, fixedDepth, name)) {
        return true;
      }
    }
    return false;
  }

  private static boolean spellsOut(Path glob, int fixedDepth, String name) {
    String path = glob.toUri().getPath();
    return HIDDEN_START
        .matcher(path.substring(StringUtils.ordinalIndexOf(path, "/", fixedDepth + 1)))
        .results()
        .anyMatch(
            start ->
                start.group(2).isEmpty()
                    ? name.equals(start.group(1))
                    : name.startsWith(start.group(1)));
  }

  /** A glob for file names that matches the wanted ones and no others, short however many. */
  static String ofNames(List<Path> wanted, List<Path> others) {
    Set<String> taken = new HashSet<>();
    for (Path other : others) {
      starts(other.getName()).forEach(taken::add);
    }
    return wanted.stream()
        .map(Path::getName)
        .map(
            name ->
                starts(name)
                    .filter(start -> !taken.contains(start))
                    .findFirst()
                    .map(start -> TextSource.escapeGlob(start) + "*")
                    .orElse(TextSource.escapeGlob(name)))
        .map(choice -> choice.replace(",", "\\,"))
        .distinct()
        .collect(joining(",", "{", "}"));
  }

  private static Stream<String> starts(String name) {
    return IntStream.rangeClosed(1, name.codePointCount(0, name.length()))
        .mapToObj(letters -> name.substring(0, name.offsetByCodePoints(0, letters)));
  }

  /** A glob that matches just these qualified paths of one file system. */
  static String of(List<Path> paths) {
    // Hadoop expands braces that hold a slash, as "./" ensures, and takes one level of escapes off.
    String choices =
        paths.stream()
            .map(path -> TextSource.escapeGlob(TextSource.escapeGlob(path.toUri().getPath())))
            .map(path -> "." + path.replace(",", "\\,"))
            .collect(joining(",", "/{", "}"));
    Path first = paths.get(0);
    return new Path(first.toUri().getScheme(), first.toUri().getAuthority(), choices).toString();
  }
}
