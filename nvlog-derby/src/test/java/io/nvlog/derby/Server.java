package io.nvlog.derby;

import java.io.PrintWriter;
import java.io.Writer;
import java.net.InetAddress;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.apache.derby.drda.NetworkServerControl;

/** Derby's Network Server in this JVM, on a free port of the loopback interface. */
final class Server implements AutoCloseable {
  private final int port = DerbyTest.freePort();
  private final NetworkServerControl control =
      new NetworkServerControl(InetAddress.getLoopbackAddress(), port);

  Server() throws Exception {
    control.start(new PrintWriter(Writer.nullWriter()));
    while (!answers()) {
      Thread.sleep(20);
    }
  }

  Sql connect(Database database, String... attributes) throws SQLException {
    String url = "jdbc:derby://127.0.0.1:" + port + "/" + database.folder();
    return new Sql(DriverManager.getConnection(url + ";" + String.join(";", attributes)));
  }

  @Override
  public void close() throws Exception {
    control.shutdown();
  }

  private boolean answers() {
    try {
      control.ping();
      return true;
    } catch (Exception notYet) {
      return false;
    }
  }
}
