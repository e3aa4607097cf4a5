#pragma once

namespace tickwire {

/// Whether a stranger may cause one more descriptor to be opened. The last few are kept, so that no
/// crowd can keep a checkpoint or a recording from opening its file.
bool has_descriptor_to_spare();

}  // namespace tickwire
