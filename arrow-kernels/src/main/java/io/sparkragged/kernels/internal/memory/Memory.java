package io.sparkragged.kernels.internal.memory;

import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;
import sun.misc.Unsafe;

/**
 * Unchecked access to native memory.
 *
 * <p>{@code ArrowBuf} checks bounds and its reference count on every access, which costs more than
 * the kernels' own work, and the unchecked {@code MemoryUtil} differs between Arrow releases.
 */
public final class Memory {
  private static final Unsafe UNSAFE = findUnsafe();

  private Memory() {}

  public static byte getByte(long address) {
    return UNSAFE.getByte(address);
  }

  public static short getShort(long address) {
    return UNSAFE.getShort(address);
  }

  public static int getInt(long address) {
    return UNSAFE.getInt(address);
  }

  public static long getLong(long address) {
    return UNSAFE.getLong(address);
  }

  public static float getFloat(long address) {
    return UNSAFE.getFloat(address);
  }

  public static double getDouble(long address) {
    return UNSAFE.getDouble(address);
  }

  public static void putByte(long address, byte value) {
    UNSAFE.putByte(address, value);
  }

  public static void putShort(long address, short value) {
    UNSAFE.putShort(address, value);
  }

  public static void putInt(long address, int value) {
    UNSAFE.putInt(address, value);
  }

  public static void putLong(long address, long value) {
    UNSAFE.putLong(address, value);
  }

  public static void putFloat(long address, float value) {
    UNSAFE.putFloat(address, value);
  }

  public static void putDouble(long address, double value) {
    UNSAFE.putDouble(address, value);
  }

  public static void fill(long address, long bytes, byte value) {
    UNSAFE.setMemory(address, bytes, value);
  }

  /** Copies between two native ranges that do not overlap. */
  public static void copy(long from, long to, long bytes) {
    // Up to 32 bytes, a few moves that overlap each other beat the call into the JVM's stub.
    if (bytes > 32) {
      UNSAFE.copyMemory(from, to, bytes);
    } else if (bytes >= 8) {
      long last = bytes - 8;
      long second = Math.min(8, last);
      long third = Math.min(16, last);
      putLong(to, getLong(from));
      putLong(to + second, getLong(from + second));
      putLong(to + third, getLong(from + third));
      putLong(to + last, getLong(from + last));
    } else if (bytes >= 4) {
      putInt(to, getInt(from));
      putInt(to + bytes - 4, getInt(from + bytes - 4));
    } else if (bytes > 0) {
      putByte(to, getByte(from));
      putByte(to + bytes / 2, getByte(from + bytes / 2));
      putByte(to + bytes - 1, getByte(from + bytes - 1));
    }
  }

  /** Copies to or from the heap; a null base makes its offset a native address. */
  public static void copy(
      @Nullable Object fromBase, long from, @Nullable Object toBase, long to, long bytes) {
    UNSAFE.copyMemory(fromBase, from, toBase, to, bytes);
  }

  /**
   * Like the copy above, where the bytes are often too few to be worth a call into the JVM's stub.
   */
  public static void copyShort(
      @Nullable Object fromBase, long from, @Nullable Object toBase, long to, int bytes) {
    if (bytes > 16) {
      copy(fromBase, from, toBase, to, bytes);
    } else if (bytes >= 8) {
      UNSAFE.putLong(toBase, to, UNSAFE.getLong(fromBase, from));
      UNSAFE.putLong(toBase, to + bytes - 8, UNSAFE.getLong(fromBase, from + bytes - 8));
    } else if (bytes >= 4) {
      UNSAFE.putInt(toBase, to, UNSAFE.getInt(fromBase, from));
      UNSAFE.putInt(toBase, to + bytes - 4, UNSAFE.getInt(fromBase, from + bytes - 4));
    } else {
      for (int i = 0; i < bytes; i++) {
        UNSAFE.putByte(toBase, to + i, UNSAFE.getByte(fromBase, from + i));
      }
    }
  }

  /** Returns the offset of a primitive array's first element, for {@link #copy}. */
  public static long arrayOffset(Class<?> arrayClass) {
    return UNSAFE.arrayBaseOffset(arrayClass);
  }

  private static Unsafe findUnsafe() {
    try {
      Field field = Unsafe.class.getDeclaredField("theUnsafe");
      field.setAccessible(true);
      return (Unsafe) field.get(null);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("this JVM does not offer sun.misc.Unsafe", e);
    }
  }
}
