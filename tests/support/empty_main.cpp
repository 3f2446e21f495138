/// For programs that exist only to be linked.
int main() {}
