#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <unordered_map>
#include <vector>

#include "stream/frames/mirror.hpp"
#include "stream/interest/cell_grid.hpp"

namespace tickwire {

/// They count from 1 and are never reused.
enum class RegionId : std::uint64_t {};

/// What a client must be told of some bodies before their states.
struct Introduction {
  std::vector<std::shared_ptr<const Definitions::Slot>> shapes;  // It may have these already.
  SharedBytes definitions;
  SharedBytes values;
};

/// Bodies that clients are sent all or none of: those of one cell, or those always visible.
struct Region {
  RegionId id{};
  std::optional<Cell> cell;
  Box box;  // It holds every member, and never shrinks.
  std::set<BodyId> members;
  Tick changed = 0;  // A member last came then, or got a new definition or value.

  int watchers = 0;
  Tick entered = 0;                                  // The newest watcher came then.
  SharedBytes farewell;                              // This is the part that ends it for a client.
  std::shared_ptr<const Introduction> introduction;  // It is kept until a member changes.
};

/// Sorts a world's bodies into regions. Its work follows the bodies that are awake.
class Regions {
 public:
  using Pointer = std::shared_ptr<Region>;

  /// A body that the last snapshot added, removed, redefined or took to another region.
  struct Change {
    BodyId body;
    RegionId from;  // It is zero if the body is new.
    bool redefined;
  };

  Regions(float view_radius, const Mirror& mirror);

  /// Give it each snapshot after the mirror.
  void apply(const Snapshot& snapshot);
  [[nodiscard]] std::span<const Change> changes() const { return changes_; }
  /// Returns the regions whose box the last snapshot made or grew.
  [[nodiscard]] std::span<const Pointer> grown() const { return grown_; }

  [[nodiscard]] float view_radius() const { return view_radius_; }
  [[nodiscard]] const Pointer& always_visible() const { return always_visible_; }
  /// Adds the regions whose boxes are within the distance.
  void find(Vec3 point, float distance, std::vector<Pointer>& found) const;
  /// Returns zero if there is no such body.
  [[nodiscard]] RegionId region_of(BodyId body) const;
  /// These give the region whose watchers are told of an event of the last snapshot, or that a body
  /// is gone. That is zero for an event that is for everyone.
  [[nodiscard]] RegionId place_of(const pb::Event& event) const;
  [[nodiscard]] RegionId place_of(BodyId removed) const;

  void watch(Region& region);
  void unwatch(Region& region);
  [[nodiscard]] const std::map<RegionId, Region*>& watched() const { return watched_; }

  /// The result is sorted by id.
  [[nodiscard]] std::vector<BodyState> states(const Region& region) const;
  [[nodiscard]] Introduction introduce(std::span<const BodyId> bodies) const;
  const std::shared_ptr<const Introduction>& introduce(Region& region) const;
  /// Introduces only the members that have come or changed after the tick.
  [[nodiscard]] Introduction introduce(const Region& region, Tick after) const;

 private:
  struct Resident {
    Pointer region;
    Box shape;
    Tick changed = 0;
    bool has_had_values = false;
  };

  void remove(BodyId body);
  void define(const pb::Body& definition);
  void follow(const BodyState& state, Resident& resident);
  void move(BodyId body, Resident& resident, Pointer to);
  void note_values(const pb::Event& event);
  void touch(Resident& resident);
  Pointer region_for(int level, const Box& body);
  void drop_if_unused(const Region& region);
  [[nodiscard]] const Resident* recent(BodyId body) const;
  [[nodiscard]] RegionId place_of(const pb::Ref& a, const pb::Ref& b) const;

  float view_radius_;
  CellGrid grid_;
  const Mirror& mirror_;
  std::uint64_t last_id_ = 0;
  Pointer always_visible_;
  std::unordered_map<Cell, Pointer, Cell::Hash> cells_;
  std::set<int> levels_;  // Each of these has had a region at some time.
  std::map<RegionId, Region*> watched_;
  std::unordered_map<BodyId, Resident> residents_;

  // These are about the last snapshot.
  std::map<BodyId, Resident> departed_;
  std::vector<Change> changes_;
  std::vector<Pointer> grown_;
};

}  // namespace tickwire
