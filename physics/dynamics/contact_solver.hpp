#pragma once

#include <span>
#include <vector>

#include "physics/collision/pair.hpp"
#include "physics/dynamics/colouring.hpp"

namespace tickwire::physics {

class ContactBatch;
struct Contact;

/// Sorts contacts into batches of eight, and runs each pass over them in the widest instruction
/// set at hand. The passes are those of ContactBatch.
class ContactSolver {
 public:
  ContactSolver(SolverBodies& bodies, float step_seconds, bool use_avx2);
  ~ContactSolver();

  void prepare(std::span<Pair* const> pairs, int substeps);
  void store();
  [[nodiscard]] bool has_bouncy_contact() const { return has_bouncy_contact_; }
  [[nodiscard]] int batch_count() const { return static_cast<int>(batch_count_); }

  bool watch_approach();
  void defer_bystanders();
  void warm_start();
  void push();
  void measure_gaps();
  void relax();
  bool aim_bounces();
  void bounce();
  void grip();
  bool is_unsettled();
  void end_substep();

 private:
  void gather_contacts(std::span<Pair* const> pairs);
  template <typename Pass>
  void run(const Pass& pass);

  SolverBodies& bodies_;
  float step_seconds_;
  bool use_avx2_;
  int substeps_ = 0;
  float substep_seconds_ = 0;
  bool has_bouncy_contact_ = false;

  std::vector<Contact> contacts_;
  Colouring colouring_{Colouring::Aim::kFullBatches};
  std::vector<ContactBatch> batches_;
  std::size_t batch_count_ = 0;
  Manifold idle_manifold_;  // For the lanes that are left over.
};

}  // namespace tickwire::physics
