package io.sparkragged.formats.internal.text.csv;

import io.sparkragged.formats.internal.text.TextFile;

/** What a spreadsheet puts around a table's rows, and a job leaves out unless it is told not to. */
enum Decoration {
  TITLE("what stands above the header", "skipLines=N says how many lines to skip"),
  UNITS("the row of units below the header", "skipUnits=false keeps it"),
  TOTALS("the row of totals at the end", "skipTotals=false keeps it");

  private final String what;
  private final String remedy;

  Decoration(String what, String remedy) {
    this.what = what;
    this.remedy = remedy;
  }

  String remark(TextFile file) {
    return "Skipped %s of %s; --read-option %s.".formatted(what, file, remedy);
  }
}
