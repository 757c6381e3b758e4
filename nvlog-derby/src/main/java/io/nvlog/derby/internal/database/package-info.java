/** A database's folder, the settings that it stores, and the reasons for which it is refused. */
@NullMarked
package io.nvlog.derby.internal.database;

import org.jspecify.annotations.NullMarked;
