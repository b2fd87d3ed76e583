package io.sparkragged.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.LineNumberReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells a file's encoding. Spark's readers would replace what they cannot decode, in silence. */
final class Encodings {
  static final Charset WESTERN = Charset.forName("windows-1252");

  static final String DAMAGED = "has bytes that are not of the file's encoding";

  /** A noncharacter, since text may hold the usual replacement character by right. */
  private static final char UNDECODABLE = 0xFFFF;

  /** So many bytes above ASCII in a row are a word of another script, not accented letters. */
  private static final int FOREIGN_RUN = 5;

  private static final String REMEDY =
      "give its encoding, as in --read-option encoding=windows-1251";

  private Encodings() {}

  /** UTF-16 and UTF-32 show in a byte order mark, or in the zeros beside an ASCII character. */
  static Optional<Charset> wide(TextFile file) throws IOException {
    String start;
    try (InputStream bytes = file.open()) {
      start = HexFormat.of().formatHex(bytes.readNBytes(4));
    }
    return Stream.of(
            Map.entry("(fffe|..00)0000", "UTF-32LE"),
            Map.entry("0000(feff|00..)", "UTF-32BE"),
            Map.entry("(fffe|..00).*", "UTF-16LE"),
            Map.entry("(feff|00..).*", "UTF-16BE"))
        .filter(signature -> start.matches(signature.getKey()))
        .map(signature -> Charset.forName(signature.getValue()))
        .findFirst();
  }

  /** Reads on to the first accent, which may come at the very end. */
  static Charset of(TextFile file, TextOptions options) throws IOException {
    Optional<Charset> known = options.encoding().isPresent() ? options.encoding() : wide(file);
    if (known.isPresent()) {
      return known.get();
    }
    boolean undecodable = false;
    int run = 0;
    char[] buffer = new char[8192];
    try (Reader text = marking(file, UTF_8)) {
      for (int count = text.read(buffer); count >= 0; count = text.read(buffer)) {
        for (int i = 0; i < count; i++) {
          if (buffer[i] < 0x80) {
            run = 0;
          } else if (buffer[i] != UNDECODABLE) {
            return UTF_8;
          } else if (++run == FOREIGN_RUN) {
            throw new TextException(file + " is neither UTF-8 nor Western European; " + REMEDY);
          } else {
            undecodable = true;
          }
        }
      }
    }
    return undecodable ? WESTERN : UTF_8;
  }

  /** Finds the line to blame, which a decoder that works on whole buffers does not tell. */
  static TextException failure(TextFile file, Charset charset) throws IOException {
    try (LineNumberReader lines = new LineNumberReader(marking(file, charset))) {
      int next = lines.read();
      while (next >= 0 && next != UNDECODABLE) {
        next = lines.read();
      }
      return new TextException(
          "In %s, line %d is not %s; mend it or %s"
              .formatted(file, lines.getLineNumber() + 1, charset, REMEDY));
    }
  }

  /** The text, in which a record that is to be set aside may hold bytes that the charset lacks. */
  static Reader text(TextFile file, Charset charset, TextOptions options) throws IOException {
    return options.marksFaults() ? marking(file, charset) : file.read(charset);
  }

  /** Whether a part of a {@link #text} had such bytes. */
  static boolean isDamaged(String text) {
    return text.indexOf(UNDECODABLE) >= 0;
  }

  static Reader marking(TextFile file, Charset charset) throws IOException {
    return file.read(
        charset
            .newDecoder()
            .replaceWith(String.valueOf(UNDECODABLE))
            .onMalformedInput(CodingErrorAction.REPLACE)
            .onUnmappableCharacter(CodingErrorAction.REPLACE));
  }
}
