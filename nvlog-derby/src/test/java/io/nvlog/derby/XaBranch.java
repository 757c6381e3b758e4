package io.nvlog.derby;

import java.nio.ByteBuffer;
import java.sql.SQLException;
import javax.sql.XAConnection;
import javax.transaction.xa.Xid;
import org.apache.derby.jdbc.EmbeddedXADataSource;

/** A branch of a global transaction, known by its format id alone. */
record XaBranch(int getFormatId) implements Xid {
  static XAConnection connect(Database database) throws SQLException {
    var source = new EmbeddedXADataSource();
    source.setDatabaseName(database.folder().toString());
    return source.getXAConnection();
  }

  @Override
  public byte[] getGlobalTransactionId() {
    return ByteBuffer.allocate(Integer.BYTES).putInt(getFormatId).array();
  }

  @Override
  public byte[] getBranchQualifier() {
    return new byte[] {0};
  }
}
