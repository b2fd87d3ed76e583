package io.sparkragged.formats.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.FilterReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.LineNumberReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Decodes text strictly. Spark's readers would silently replace what they cannot decode. */
public final class Encodings {
  /** The fault of a record for which {@link #isDamaged} holds. */
  public static final String DAMAGED =
      "has bytes that are not of the file's encoding, which --read-option encoding=NAME sets";

  private static final String REMEDY =
      "give its encoding, as in --read-option encoding=windows-1252 or encoding=UTF-16LE";

  /** A noncharacter, since valid text may hold the usual replacement character. */
  private static final char UNDECODABLE = 0xFFFF;

  private static final String BYTE_ORDER_MARK = "\uFEFF";
  private static final int START_BYTES = 1024;
  private static final Pattern ZERO_IN_FIRST_LINE = Pattern.compile("[^\r\n]*[\r\n]?\\x00");

  private Encodings() {}

  /** The encoding that a byte order mark names, or else the user's, or else UTF-8. */
  @SuppressWarnings("deprecation") // The Commons IO of Spark 3.5.0 has no builder for the stream.
  static Charset of(TextFile file) throws IOException {
    Optional<Charset> given = file.options().encoding();
    try (BOMInputStream bytes =
        new BOMInputStream(
            file.whole().open(),
            ByteOrderMark.UTF_8,
            ByteOrderMark.UTF_16LE,
            ByteOrderMark.UTF_16BE,
            ByteOrderMark.UTF_32LE,
            ByteOrderMark.UTF_32BE)) {
      if (bytes.hasBOM()) {
        return Charset.forName(bytes.getBOMCharsetName());
      }
      // Latin letters in UTF-16 are valid UTF-8, with a zero beside each.
      String start = new String(bytes.readNBytes(START_BYTES), UTF_8);
      if (given.isEmpty() && ZERO_IN_FIRST_LINE.matcher(start).lookingAt()) {
        throw new TextException(
            "In %s, line 1 has zero bytes, so it is no text in UTF-8; %s".formatted(file, REMEDY));
      }
      return given.orElse(UTF_8);
    }
  }

  /**
   * Opens the text after its byte order mark, with LF in place of the option {@code lineSep}.
   *
   * @param lenient whether invalid bytes are marked for {@link #isDamaged}, instead of failing
   */
  public static Reader decode(TextFile file, Charset charset, boolean lenient) throws IOException {
    CodingErrorAction action = lenient ? CodingErrorAction.REPLACE : CodingErrorAction.REPORT;
    CharsetDecoder decoder =
        charset
            .newDecoder()
            .replaceWith(String.valueOf(UNDECODABLE))
            .onMalformedInput(action)
            .onUnmappableCharacter(action);
    BufferedReader text = new BufferedReader(new InputStreamReader(file.open(), decoder));
    try {
      if (file.start() == 0) {
        skip(text, BYTE_ORDER_MARK);
      }
      return file.options().customLineEnd().map(end -> withLineFeeds(text, end)).orElse(text);
    } catch (IOException failure) {
      text.close();
      throw failure;
    }
  }

  /** Whether leniently decoded text had invalid bytes. */
  public static boolean isDamaged(String text) {
    return text.indexOf(UNDECODABLE) >= 0;
  }

  /** Finds the first line with invalid bytes, which a decoder's own exception does not tell. */
  static TextException failure(TextFile file, Charset charset) throws IOException {
    try (LineNumberReader lines = new LineNumberReader(decode(file, charset, true))) {
      int next = lines.read();
      while (next >= 0 && next != UNDECODABLE) {
        next = lines.read();
      }
      return new TextException(
          "In %s, line %d is not %s; mend it or %s"
              .formatted(file, lines.getLineNumber() + 1, charset, REMEDY));
    }
  }

  private static Reader withLineFeeds(BufferedReader text, String lineEnd) {
    return new FilterReader(text) {
      @Override
      public int read() throws IOException {
        return Encodings.skip(text, lineEnd) ? '\n' : text.read();
      }

      @Override
      public int read(char[] buffer, int offset, int length) throws IOException {
        int count = 0;
        for (int next; count < length && (next = read()) >= 0; count++) {
          buffer[offset + count] = (char) next;
        }
        return count == 0 && length > 0 ? -1 : count;
      }
    };
  }

  /** Reads past these characters if they come next. */
  private static boolean skip(BufferedReader text, String expected) throws IOException {
    text.mark(expected.length());
    for (int i = 0; i < expected.length(); i++) {
      if (text.read() != expected.charAt(i)) {
        text.reset();
        return false;
      }
    }
    return true;
  }
}
