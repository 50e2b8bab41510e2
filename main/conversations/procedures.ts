export const conversationRoutes = {};
