// Particles fall onto a floor. Each step compacts those that touch it into a contact list, whose
// length only the device knows, and then resolves the contacts.
//
// usage: example-particles [learned] [large]

#include <gridfit/gridfit.hpp>
#include <gridfit/hip/resources.hpp>

#include "tally.hpp"

#include <algorithm>
#include <random>

namespace {

constexpr unsigned particle_count = 1 << 20;

/// In micrometres and steps, so that the host's answer can be compared exactly.
struct Particle {
  int height;
  int velocity;

  __host__ __device__ void fall() {
    velocity -= 10;
    height += velocity;
  }
  __host__ __device__ bool touches_floor() const { return height < 0; }
  __host__ __device__ void bounce() {
    height = -height;
    velocity = -velocity * 3 / 4;
  }
  bool operator==(const Particle& other) const {
    return height == other.height && velocity == other.velocity;
  }
};

__global__ void move_and_find_contacts(Particle* particles, gridfit::Count n, unsigned* contacts,
                                       unsigned* contact_count) {
  for (auto i : gridfit::grid_stride(n)) {
    particles[i].fall();
    if (particles[i].touches_floor())
      contacts[atomicAdd(contact_count, 1U)] = static_cast<unsigned>(i);
  }
}

__global__ void resolve_contacts(Particle* particles, const unsigned* contacts, gridfit::Count n) {
  for (auto i : gridfit::grid_stride(n)) particles[contacts[i]].bounce();
}

/// Returns each step's number of contacts.
std::vector<unsigned> simulate_on_host(std::vector<Particle>& particles, unsigned steps) {
  std::vector<unsigned> contacts(steps);
  for (unsigned& count : contacts) {
    for (Particle& particle : particles) {
      particle.fall();
      if (!particle.touches_floor()) continue;
      particle.bounce();
      ++count;
    }
  }
  return contacts;
}

constexpr gridfit::Policy named(gridfit::KernelName name) {
  return gridfit::Policy{}.with_name(name);
}

bool run(bool learns, unsigned steps) {
  std::minstd_rand random(1);
  std::vector<Particle> host(particle_count);
  std::generate(host.begin(), host.end(), [&] {
    return Particle{static_cast<int>(random() % 100000), -static_cast<int>(random() % 1000)};
  });
  const gridfit::DeviceArray<Particle> particles(host);
  const gridfit::DeviceArray<unsigned> contacts(particle_count);
  const gridfit::DeviceArray<unsigned> contact_count(1);
  const gridfit::Count live = gridfit::on_device(contact_count.data(), particle_count);
  gridfit::LearnedCount learned(live);
  const gridfit::Stream stream;

  std::vector<gridfit::Launch> launches;
  const auto start = Clock::now();
  for (unsigned step = 0; step < steps; ++step) {
    gridfit::check(hipMemsetAsync(contact_count.data(), 0, sizeof(unsigned), stream));
    gridfit::launch(move_and_find_contacts, particle_count, named("move"), stream, particles.data(),
                    particle_count, contacts.data(), contact_count.data());
    const gridfit::Count count = learns ? learned.next(stream) : live;
    launches.push_back(gridfit::launch(resolve_contacts, count, named("resolve"), stream,
                                       particles.data(), contacts.data(), count));
    if (step % 2 == 1) stream.synchronize();  // A frame is drawn.
  }
  print_time_since(start);
  print_tally(launches, simulate_on_host(host, steps));
  return particles.read() == host;
}

}  // namespace

int main(int argc, char** argv) try {
  const bool right = run(has_word(argc, argv, "learned"), has_word(argc, argv, "large") ? 300 : 40);
  std::cout << (right ? "particles match the host's" : "WRONG particles") << '\n';
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
