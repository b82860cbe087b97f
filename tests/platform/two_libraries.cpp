extern "C" bool first_library();
extern "C" bool second_library();

int main() { return first_library() && second_library() ? 0 : 1; }
