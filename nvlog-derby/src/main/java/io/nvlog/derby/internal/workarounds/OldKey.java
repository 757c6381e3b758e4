package io.nvlog.derby.internal.workarounds;

import io.nvlog.derby.internal.database.DatabaseFolder;
import io.nvlog.derby.internal.database.ServiceProperties;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import org.apache.derby.iapi.services.io.FileUtil;
import org.apache.derby.iapi.store.raw.RawStoreFactory;
import org.apache.derby.shared.common.reference.Attribute;

/**
 * Closes a gap in Derby's re-keying and decryption. Derby notes that a change has begun one write
 * before it notes the old key. After a crash in between, it takes the change for a first encryption
 * and undoes that, by forgetting the only key. So nvlog notes the old key first, where Derby would.
 */
public final class OldKey {
  private final ServiceProperties properties;
  private final File keyCheck;
  private final File oldKeyCheck;

  public OldKey(DatabaseFolder database, ServiceProperties properties) {
    this.properties = properties;
    keyCheck = database.path().resolve(Attribute.CRYPTO_EXTERNAL_KEY_VERIFY_FILE).toFile();
    oldKeyCheck =
        database.path().resolve(RawStoreFactory.CRYPTO_OLD_EXTERNAL_KEY_VERIFY_FILE).toFile();
  }

  /** For an encrypted database. A key of the user's has a check file; a password has a property. */
  public void note() throws IOException {
    if (!keyCheck.exists()) {
      properties.copy(RawStoreFactory.ENCRYPTED_KEY, RawStoreFactory.OLD_ENCRYPTED_KEY);
    } else if (!FileUtil.copyFile(keyCheck, oldKeyCheck, null)) {
      throw new IOException("cannot copy " + keyCheck + " to " + oldKeyCheck);
    }
  }

  /** For when no change is under way. Derby does not expect a note after a decryption. */
  public void forget() throws IOException {
    properties.remove(RawStoreFactory.OLD_ENCRYPTED_KEY);
    Files.deleteIfExists(oldKeyCheck.toPath());
  }
}
