package io.nvlog.derby.internal.gate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.util.Properties;
import org.junit.jupiter.api.Test;

class GateTest {
  @Test
  void olderJavaCanLoadTheGateAndIsTurnedAway() throws IOException {
    try (InputStream in = Gate.class.getResourceAsStream("Gate.class")) {
      assertThat(ClassFile.of().parse(in.readAllBytes()).majorVersion())
          .isEqualTo(ClassFile.JAVA_11_VERSION);
    }
    assertThatThrownBy(() -> Gate.requireJava(21))
        .isInstanceOf(LinkageError.class)
        .hasMessageContaining("needs Java 25, and this is Java 21");
  }

  @Test
  void everyModuleIsBehindTheGate() throws IOException {
    var modules = new Properties();
    try (InputStream in = Gate.class.getResourceAsStream("/org/apache/derby/modules.properties")) {
      modules.load(in);
    }

    assertThat(modules.stringPropertyNames())
        .filteredOn(key -> key.startsWith("derby.module."))
        .contains("derby.module.nvlog.log")
        .map(key -> modules.getProperty(key.replace(".module.", ".env.classes.")))
        .containsOnly(Gate.class.getName());
  }
}
