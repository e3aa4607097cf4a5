#include "scene/gltf/draco.hpp"

#include <draco/compression/mesh/mesh_edgebreaker_decoder.h>
#include <draco/compression/mesh/mesh_sequential_decoder.h>
#include <draco/core/varint_decoding.h>

#include "common/text/input_error.hpp"
#include "scene/gltf/accessors.hpp"

namespace tickwire::gltf {
namespace {

/// Draco allocates whatever the data says, so each size is paid for just before that happens.
template <class Decoder>
class PayingDecoder final : public Decoder {
 public:
  explicit PayingDecoder(Model& model) : model_(&model) {}

 private:
  bool DecodeConnectivity() override {
    // Both methods start with the counts of faces and of vertices, in one order or the other.
    draco::DecoderBuffer ahead = *this->buffer();
    std::uint32_t first = 0;
    std::uint32_t second = 0;
    if (!draco::DecodeVarint(&first, &ahead) || !draco::DecodeVarint(&second, &ahead)) return false;
    std::uint8_t more_tables =
        0;  // Edgebreaker keeps the faces again for each attribute with seams.
    if (std::is_same_v<Decoder, draco::MeshEdgebreakerDecoder>) ahead.Decode(&more_tables);
    model_->pay_to_unpack(sizeof(draco::Mesh::Face) * (std::size_t{first} + second) *
                          (1 + more_tables));
    return Decoder::DecodeConnectivity();
  }

  bool DecodeAllAttributes() override {
    const draco::Mesh& mesh = *this->mesh();
    for (int i = 0; i < mesh.num_attributes(); ++i) {
      model_->pay_to_unpack(sizeof(float) * mesh.attribute(i)->num_components() *
                            mesh.num_points());
    }
    return Decoder::DecodeAllAttributes();
  }

  Model* model_;
};

}  // namespace

DracoPrimitive::DracoPrimitive(Model& model, const Json& packing)
    : mesh_(std::make_shared<draco::Mesh>()) {
  const std::string_view bytes = model.view(packing["bufferView"].whole());
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  draco::DracoHeader header{};
  if (draco::DecoderBuffer ahead = buffer;
      !draco::PointCloudDecoder::DecodeHeader(&ahead, &header).ok() || header.version_major != 2 ||
      header.version_minor != 2) {
    throw InputError("its Draco data is not a mesh of version 2.2, which glTF requires");
  }
  const draco::DecoderOptions options;
  const draco::Status status =
      header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING
          ? PayingDecoder<draco::MeshEdgebreakerDecoder>(model).Decode(options, &buffer, &*mesh_)
          : PayingDecoder<draco::MeshSequentialDecoder>(model).Decode(options, &buffer, &*mesh_);
  if (!status.ok()) throw InputError("its Draco data is damaged", status.error_msg_string());
}

std::vector<std::uint32_t> DracoPrimitive::corners() const {
  std::vector<std::uint32_t> corners;
  for (draco::FaceIndex face(0); face < mesh_->num_faces(); ++face) {
    for (const draco::PointIndex& point : mesh_->face(face)) {
      corners.push_back(to_index(point.value(), mesh_->num_points()));
    }
  }
  return corners;
}

std::vector<double> DracoPrimitive::attribute(std::size_t id, const Json& accessor,
                                              std::size_t width) const {
  const draco::PointAttribute* attribute = mesh_->GetAttributeByUniqueId(id);
  if (attribute == nullptr) throw InputError("its Draco data lacks an attribute");
  // Draco scales by itself if its own flag is set, whereas in glTF only the accessor's counts.
  const bool integral = draco::IsDataTypeIntegral(attribute->data_type());
  const double full = integral ? full_scale(accessor["componentType"].whole()) : 1;
  const double scale =
      (attribute->normalized() ? full : 1) / (accessor["normalized"].flag() ? full : 1);
  std::vector<double> numbers(width * mesh_->num_points());
  for (draco::PointIndex point(0); point < mesh_->num_points(); ++point) {
    const draco::AttributeValueIndex value = attribute->mapped_index(point);
    if (value.value() >= attribute->size() ||
        !attribute->ConvertValue(value, static_cast<std::int8_t>(width),
                                 &numbers[width * point.value()])) {
      throw InputError("its Draco data is damaged");
    }
  }
  for (double& number : numbers) number *= scale;
  return numbers;
}

}  // namespace tickwire::gltf
