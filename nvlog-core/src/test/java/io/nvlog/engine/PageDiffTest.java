package io.nvlog.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nvlog.NvLog;
import io.nvlog.error.MalformedDiffException;
import io.nvlog.testing.Logs;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PageDiffTest {
  private final SplittableRandom random = new SplittableRandom(1);

  @Test
  void redoUndoAndInverseGiveBackThePages() throws IOException {
    for (int round = 0; round < 2000; round++) {
      byte[] before = new byte[random.nextInt(1, 5000)];
      random.nextBytes(before);
      byte[] after = before.clone();
      for (int runs = random.nextInt(6); runs > 0; runs--) {
        int start = random.nextInt(after.length);
        int end = Math.min(after.length, start + random.nextInt(1, 1 << random.nextInt(1, 10)));
        Arrays.fill(after, start, end, (byte) random.nextInt());
      }
      long pageId = random.nextLong() >> random.nextInt(64);

      PageDiff diff = PageDiff.parse(PageDiff.between(pageId, before, after).toByteArray());

      assertThat(diff.pageId()).isEqualTo(pageId);
      assertThat(diff.isEmpty()).isEqualTo(Arrays.equals(before, after));
      byte[] page = before.clone();
      diff.redo(page);
      assertThat(page).isEqualTo(after);
      diff.undo(page);
      assertThat(page).isEqualTo(before);
      diff.inverse().undo(page);
      assertThat(page).isEqualTo(after);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 33, 255})
  void sixteenChangedBytesOfAPageCostAtMost128BytesOfLog(int stride, @TempDir Path folder)
      throws IOException {
    byte[] after = new byte[4096];
    for (int i = 0; i < 16; i++) {
      after[200 + i * stride] = 1;
    }
    try (NvLog log = Logs.small(folder).open()) {
      long lsn = log.append(PageDiff.between(-1, new byte[4096], after).toByteArray());

      assertThat(log.endLsn() - lsn).isLessThanOrEqualTo(128);
    }
  }

  @Test
  void pagesOfAnotherLengthAreRefused() {
    PageDiff diff = PageDiff.between(1, new byte[8], new byte[8]);

    assertThatThrownBy(() -> diff.redo(new byte[9])).hasMessageContaining("8 bytes, not 9");
    assertThatThrownBy(() -> PageDiff.between(1, new byte[8], new byte[9]))
        .hasMessageContaining("8 and 9");
  }

  @Test
  void aDiffThatIsCutShortIsRefusedByName() {
    byte[] whole =
        PageDiff.between(1, new byte[8], new byte[] {0, 1, 1, 0, 0, 0, 0, 0}).toByteArray();

    assertThatThrownBy(() -> PageDiff.parse(Arrays.copyOf(whole, whole.length - 1)))
        .isInstanceOf(MalformedDiffException.class)
        .hasMessageContaining("cut short");
  }
}
