package io.sparkragged.kernels.reference;

import static io.sparkragged.kernels.testing.Lists.list;
import static io.sparkragged.kernels.testing.Refusal.natural;

import io.sparkragged.kernels.testing.Refusal;
import java.util.ArrayList;
import java.util.List;

/** The reference for sliding windows. */
public final class PlainWindows {

  private PlainWindows() {}

  public static Object windows(List<Object> row) {
    return row.contains(null)
        ? null
        : windowsOf(list(row.get(0)), natural(row.get(1)), natural(row.get(2)));
  }

  private static List<Object> windowsOf(List<Object> values, int size, int step) {
    Refusal.require(size > 0 && step > 0);
    List<Object> windows = new ArrayList<>();
    for (int start = 0; start + size <= values.size(); start += step) {
      windows.add(values.subList(start, start + size));
    }
    return windows;
  }
}
