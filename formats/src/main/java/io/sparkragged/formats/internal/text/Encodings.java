package io.sparkragged.formats.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sparkragged.bridge.internal.Tasks;
import java.io.IOException;
import java.io.LineNumberReader;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;
import java.util.regex.Pattern;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Decodes text strictly. Spark's readers would replace what they cannot decode, in silence. */
final class Encodings {
  private static final String REMEDY =
      "give its encoding, as in --read-option encoding=windows-1252 or encoding=UTF-16LE";

  static final String DAMAGED =
      "has bytes that are not of the file's encoding, which --read-option encoding=NAME sets";

  /** A noncharacter, since text may hold the usual replacement character by right. */
  private static final char UNDECODABLE = 0xFFFF;

  private static final int START_BYTES = 1024;
  private static final Pattern ZERO_IN_FIRST_LINE = Pattern.compile("[^\r\n]*[\r\n]?\\x00");

  private Encodings() {}

  /** The encoding that a byte order mark names, or else the user's, or else UTF-8. */
  @SuppressWarnings("deprecation") // The Commons IO of Spark 3.5.0 has no builder for the stream.
  static Charset of(TextFile file, TextOptions options) throws IOException {
    try (BOMInputStream bytes =
        new BOMInputStream(
            file.open(),
            ByteOrderMark.UTF_8,
            ByteOrderMark.UTF_16LE,
            ByteOrderMark.UTF_16BE,
            ByteOrderMark.UTF_32LE,
            ByteOrderMark.UTF_32BE)) {
      if (bytes.hasBOM()) {
        return Charset.forName(bytes.getBOMCharsetName());
      }
      // The letters of UTF-16 can pass for UTF-8, with a zero beside each.
      if (options.encoding().isEmpty()
          && ZERO_IN_FIRST_LINE
              .matcher(new String(bytes.readNBytes(START_BYTES), UTF_8))
              .lookingAt()) {
        throw new TextException(
            "In %s, line 1 has zero bytes, so it is no text in UTF-8; %s".formatted(file, REMEDY));
      }
      return options.encoding().orElse(UTF_8);
    }
  }

  /** Decodes files that Spark is to read on its own, and fails where it would garble them. */
  static void check(TextSource source) {
    TextOptions options = source.options();
    Tasks.spread(source.spark(), source.files())
        .foreach(
            file -> {
              Charset charset = options.encoding().orElse(UTF_8);
              try (Reader text = file.read(charset)) {
                text.transferTo(Writer.nullWriter());
              } catch (CharacterCodingException undecodable) {
                throw failure(file, charset);
              }
            });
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
